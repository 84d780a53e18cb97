/* Solves two systems from C: cc from_c.c $(pkg-config --cflags --libs botrys) */
#include <botrys.h>
#include <stdio.h>

int main(void) {
  const double a[2][4] = {{0, -4, 2, 0}, {2, 1, 1, 3}}; /* each by columns */
  const double b[2][2] = {{1, -4}, {4, 7}};
  double x[2][2];
  int codes[2] = {0};
  const botrys_array info = botrys_values(BOTRYS_INT32, codes, 2);

  if (botrys_start(-1) ||
      botrys_solve(botrys_matrices(BOTRYS_DOUBLE, a, 2, 2, 2, 2),
                   botrys_vectors(BOTRYS_DOUBLE, b, 2, 2), botrys_vectors(BOTRYS_DOUBLE, x, 2, 2),
                   info, NULL) ||
      botrys_check(info, NULL)) {
    fprintf(stderr, "%s\n", botrys_error());
    return 1;
  }
  printf("x = (%g, %g) and (%g, %g)\n", x[0][0], x[0][1], x[1][0], x[1][1]);
  return botrys_stop() || x[0][1] != 0.5 || x[1][1] != 2;
}
