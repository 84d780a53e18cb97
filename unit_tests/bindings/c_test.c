/* What is particular to the C calls. The Python tests check the results of each of them. */
#include <botrys.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(int holds, const char* what) {
  if (!holds) fprintf(stderr, "%s does not hold; the last error: %s\n", what, botrys_error());
  failures += !holds;
}

#define EXPECT(condition) expect(condition, #condition)
#define REFUSED(call, words) \
  EXPECT((call) == BOTRYS_INVALID_ARGUMENT && strstr(botrys_error(), words))

static double entries[] = {0, -3, 9, 2, 0, 9, /* singular */ 1, 2, 9, 2, 4, 9};
static double right[] = {1, -4, 1, 2}, solution[4];
static int codes[2];

static void misuse(botrys_array a, botrys_array b, botrys_array x, botrys_array info) {
  const botrys_options bad_op = {.op = 3};
  botrys_array other = x;
  REFUSED(botrys_solve(botrys_matrices(BOTRYS_DOUBLE, NULL, 2, 2, 2, 2), b, x, info, NULL),
          "A is a null pointer");
  REFUSED(botrys_solve(a, botrys_vectors(BOTRYS_DOUBLE, right, 2, -2), x, info, NULL),
          "B has a negative extent");
  REFUSED(botrys_solve(a, botrys_vectors(BOTRYS_FLOAT, right, 2, 2), x, info, NULL),
          "B holds float, and must hold double");
  REFUSED(botrys_solve(a, botrys_vectors(BOTRYS_DOUBLE, (char*)right + 1, 2, 2), x, info, NULL),
          "B is not aligned");
  REFUSED(botrys_solve(a, botrys_vectors(BOTRYS_DOUBLE, right, 1, 3), x, info, NULL), "B (1, 3)");
  REFUSED(botrys_solve(a, b, botrys_none(), info, NULL), "X has rank 0");
  REFUSED(botrys_solve(info, b, x, info, NULL), "A holds 32-bit integers");
  REFUSED(botrys_solve(a, b, x, info, &bad_op), "no op 3");
  other.flags = BOTRYS_READ_ONLY;
  REFUSED(botrys_solve(a, b, other, info, NULL), "X is read-only");
  a.rank = 99;
  REFUSED(botrys_solve(a, b, x, info, NULL), "A has rank 99");
  EXPECT(solution[0] == 0 && codes[1] == 0);
}

static void other_calls(botrys_array a, botrys_array b, botrys_array x) {
  const int two = 2, second = 1;
  const double zero = 0, half = 0.5;
  const botrys_array only = botrys_values(BOTRYS_INT32, &second, 1),
                     gamma = botrys_values(BOTRYS_DOUBLE, &half, 1);
  const botrys_options transposed = {.op = BOTRYS_TRANSPOSE},
                       newton = {.only = &only, .gamma = &gamma};
  EXPECT(botrys_gemm(botrys_number(BOTRYS_INT32, &two), a, b, botrys_number(BOTRYS_DOUBLE, &zero),
                     x, &transposed) == BOTRYS_OK);
  EXPECT(solution[0] == 24 && solution[1] == 4 && solution[3] == 20);
  EXPECT(botrys_solve(a, b, x, botrys_none(), &newton) == BOTRYS_OK);
  EXPECT(solution[0] == 24 && fabs(solution[2] + 2.0 / 3) < 1e-15 &&
         fabs(solution[3] + 4.0 / 3) < 1e-15);

  /* [2 1; 1 3] x = (4, 7), by its factors */
  double ones[] = {1, 1}, diagonal[] = {2, 3}, y[] = {4, 7}, factors[8];
  int rows[2];
  const botrys_array off = botrys_vectors(BOTRYS_DOUBLE, ones, 1, 2),
                     lu = botrys_matrices(BOTRYS_DOUBLE, factors, 1, 4, 2, 4),
                     pivots = botrys_vectors(BOTRYS_INT32, rows, 1, 2),
                     side = botrys_vectors(BOTRYS_DOUBLE, y, 1, 2);
  EXPECT(botrys_tridiagonal_factor(off, botrys_vectors(BOTRYS_DOUBLE, diagonal, 1, 2), off, lu,
                                   pivots, botrys_none(), NULL) == BOTRYS_OK);
  EXPECT(botrys_tridiagonal_lu_solve(lu, pivots, side, side, botrys_none(), NULL) == BOTRYS_OK);
  EXPECT(y[0] == 1 && y[1] == 2);

  /* With X = (1, 2) and the gradient (1, -4) of that */
  double a_bar[4];
  a.extents[0] = b.extents[0] = x.extents[0] = 1;
  const botrys_array gradient = botrys_matrices(BOTRYS_DOUBLE, a_bar, 1, 2, 2, 2);
  EXPECT(botrys_solve_adjoint(a, side, b, gradient, x, botrys_none(), NULL) == BOTRYS_OK);
  EXPECT(solution[0] == -2 && a_bar[0] == 2 && a_bar[2] == 4);
  EXPECT(botrys_transpose(a, gradient, NULL) == BOTRYS_OK && a_bar[1] == 2 && a_bar[2] == -3);

  /* The nearest multiple of (1, 0) to (3, 4) */
  double axis[] = {1, 0}, point[] = {3, 4}, multiple = 0, distance = 0;
  EXPECT(botrys_least_squares(botrys_matrices(BOTRYS_DOUBLE, axis, 1, 2, 1, 2),
                              botrys_vectors(BOTRYS_DOUBLE, point, 1, 2),
                              botrys_vectors(BOTRYS_DOUBLE, &multiple, 1, 1), botrys_none(),
                              botrys_none(), botrys_values(BOTRYS_DOUBLE, &distance, 1),
                              NULL) == BOTRYS_OK);
  EXPECT(multiple == 3 && distance == 4);
}

int main(void) {
  const botrys_array a = botrys_matrices(BOTRYS_DOUBLE, entries, 2, 2, 2, 3),
                     b = botrys_vectors(BOTRYS_DOUBLE, right, 2, 2),
                     x = botrys_vectors(BOTRYS_DOUBLE, solution, 2, 2),
                     info = botrys_values(BOTRYS_INT32, codes, 2);
  REFUSED(botrys_solve(a, b, x, info, NULL), "botrys_start has not been called");
  EXPECT(botrys_start(-1) == BOTRYS_OK && botrys_start(-1) == BOTRYS_OK);
  misuse(a, b, x, info);

  EXPECT(botrys_solve(a, b, x, info, NULL) == BOTRYS_OK);
  EXPECT(fabs(solution[0] - 4.0 / 3) < 1e-15 && solution[1] == 0.5 && isnan(solution[2]));
  EXPECT(botrys_check(info, NULL) == BOTRYS_MATRIX_FAILED && strstr(botrys_error(), "matrix 1") &&
         codes[1] == 2);
  EXPECT(strstr(botrys_describe(codes[1]), "singular") != NULL);
  other_calls(a, b, x);

  EXPECT(botrys_release(NULL) == BOTRYS_OK && botrys_stop() == BOTRYS_OK);
  REFUSED(botrys_start(-1), "cannot start again");
  return failures;
}
