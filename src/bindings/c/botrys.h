/* botrys for C. Each call does what its C++ namesake does; see docs/languages.md. */
#ifndef BOTRYS_H
#define BOTRYS_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What every call returns. After any but the first, botrys_error() says more. */
enum {
  BOTRYS_OK,
  BOTRYS_INVALID_ARGUMENT, /* nothing was written */
  BOTRYS_MATRIX_FAILED,    /* from botrys_check alone */
  BOTRYS_OUT_OF_MEMORY,
  BOTRYS_SYSTEM_ERROR
};

enum {
  BOTRYS_FLOAT = 1,
  BOTRYS_DOUBLE,
  BOTRYS_COMPLEX_FLOAT,
  BOTRYS_COMPLEX_DOUBLE,
  BOTRYS_INT32,
  BOTRYS_INT64
};

enum {
  BOTRYS_READ_ONLY = 1,
  BOTRYS_BATCH_LAST = 2, /* as in Fortran: (row, column, batch) */
  BOTRYS_ON_HOST = 4     /* saves asking the GPU's driver where it is */
};

enum { BOTRYS_MAX_RANK = 5 };

/* (batch, row, column), with up to two batch axes. Strides count elements, and may be negative. One
   that is all zeros, as botrys_none() is, stands for an `info`, `rank` or `residuals` that is not
   wanted. A call runs where its arrays are: on the host, or on the GPU. */
typedef struct botrys_array {
  void* data;
  int type, flags, rank;
  int64_t extents[BOTRYS_MAX_RANK], strides[BOTRYS_MAX_RANK];
} botrys_array;

/* What a call only reads, and what it writes. */
typedef botrys_array botrys_in, botrys_out;

botrys_array botrys_none(void);
/* One number in host memory. */
botrys_array botrys_number(int type, const void* value);
/* Each of these has no gaps, but for the leading dimension of column-major matrices. */
botrys_array botrys_values(int type, const void* data, int64_t count);
botrys_array botrys_vectors(int type, const void* data, int64_t count, int64_t rows);
botrys_array botrys_matrices(int type, const void* data, int64_t count, int64_t rows,
                             int64_t columns, int64_t leading_dimension);

enum { BOTRYS_NO_TRANSPOSE, BOTRYS_TRANSPOSE, BOTRYS_ADJOINT };

enum {
  BOTRYS_LOG = 1,
  BOTRYS_SQRT,
  BOTRYS_INVERSE_SQRT,
  BOTRYS_EXP,
  BOTRYS_POWER,
  BOTRYS_POSITIVE_PART
};

/* All zeros, or a null pointer to it, gives the defaults. A call heeds the members that its
 * namesake has. */
typedef struct botrys_options {
  void* stream; /* a cudaStream_t or hipStream_t, for arrays on the GPU */
  const botrys_array *only, *gamma;
  double tolerance; /* 0 for the default */
  int order;        /* the k of botrys_phi */
  int op, op_b;
  int upper, right, unit_diagonal, periodic; /* each true or false */
  int reproducible;                          /* keeps a call off the vendor's library */
  int rotation;                              /* of botrys_polar */
  int function;    /* of botrys_hermitian_function, which has no default */
  double exponent; /* of BOTRYS_POWER */
} botrys_options;

/* For a program that does not initialise Kokkos itself. A negative device leaves the choice to
   Kokkos. Once stopped, it cannot start again. */
int botrys_start(int device);
int botrys_stop(void);

/* Of this thread's last call that failed. */
const char* botrys_error(void);
/* What a status of `info` means. The text lasts until this thread asks for another. */
const char* botrys_describe(int status);
const char* botrys_version(void);

int botrys_wait(void* stream);

/* Waits, and then frees what botrys keeps for the stream. Call it before you destroy one. */
int botrys_release(void* stream);

/* Waits, and returns BOTRYS_MATRIX_FAILED, naming the first, if any status is not 0. */
int botrys_check(botrys_in info, const botrys_options* options);

/* Dense calls. `alpha` and `beta` are numbers of any type. */
int botrys_solve(botrys_in a, botrys_in b, botrys_out x, botrys_out info,
                 const botrys_options* options);
int botrys_inverse(botrys_in a, botrys_out a_inverse, botrys_out info,
                   const botrys_options* options);
int botrys_lu_factor(botrys_in a, botrys_out lu, botrys_out pivots, botrys_out info,
                     const botrys_options* options);
int botrys_lu_solve(botrys_in lu, botrys_in pivots, botrys_in b, botrys_out x, botrys_out info,
                    const botrys_options* options);
int botrys_determinant(botrys_in a, botrys_out det, const botrys_options* options);
int botrys_log_determinant(botrys_in a, botrys_out sign, botrys_out log_abs,
                           const botrys_options* options);
int botrys_rcond(botrys_in a, botrys_out result, const botrys_options* options);
int botrys_triangular_solve(botrys_in t, botrys_in b, botrys_out x, botrys_out info,
                            const botrys_options* options);
int botrys_cholesky_factor(botrys_in a, botrys_out l, botrys_out info,
                           const botrys_options* options);
int botrys_cholesky_solve(botrys_in l, botrys_in b, botrys_out x, botrys_out info,
                          const botrys_options* options);
int botrys_qr(botrys_in a, botrys_out q, botrys_out r, const botrys_options* options);
int botrys_least_squares(botrys_in a, botrys_in b, botrys_out x, botrys_out info, botrys_out rank,
                         botrys_out residuals, const botrys_options* options);
int botrys_gemm(botrys_in alpha, botrys_in a, botrys_in b, botrys_in beta, botrys_out c,
                const botrys_options* options);
int botrys_transpose(botrys_in a, botrys_out at, const botrys_options* options);
int botrys_solve_adjoint(botrys_in a, botrys_in x, botrys_in x_bar, botrys_out a_bar,
                         botrys_out b_bar, botrys_out info, const botrys_options* options);

/* The exponential family. `t` may be one number. */
int botrys_expm(botrys_in a, botrys_out f, botrys_out info, const botrys_options* options);
int botrys_expm_frechet(botrys_in a, botrys_in e, botrys_out f, botrys_out l, botrys_out info,
                        const botrys_options* options);
int botrys_expm_adjoint(botrys_in a, botrys_in f_bar, botrys_out a_bar, botrys_out info,
                        const botrys_options* options);
int botrys_expm_times(botrys_in a, botrys_in t, botrys_out f, botrys_out info,
                      const botrys_options* options);
int botrys_expm_multiply(botrys_in a, botrys_in t, botrys_in b, botrys_out x, botrys_out info,
                         const botrys_options* options);
int botrys_phi(botrys_in a, botrys_out f, botrys_out info, const botrys_options* options);
int botrys_phi_all(botrys_in a, botrys_out f, botrys_out info, const botrys_options* options);

/* Eigenvalues and singular values. `w` and `s` are real. */
int botrys_eigh(botrys_in a, botrys_out w, botrys_out v, botrys_out info,
                const botrys_options* options);
int botrys_eigvalsh(botrys_in a, botrys_out w, botrys_out info, const botrys_options* options);
int botrys_generalized_eigh(botrys_in a, botrys_in b, botrys_out w, botrys_out v, botrys_out info,
                            const botrys_options* options);
int botrys_hermitian_function(botrys_in a, botrys_out f, botrys_out info,
                              const botrys_options* options);
int botrys_hermitian_function_frechet(botrys_in a, botrys_in e, botrys_out f, botrys_out l,
                                      botrys_out info, const botrys_options* options);
int botrys_svd(botrys_in a, botrys_out u, botrys_out s, botrys_out vh, botrys_out info,
               const botrys_options* options);
int botrys_singular_values(botrys_in a, botrys_out s, botrys_out info,
                           const botrys_options* options);
int botrys_polar(botrys_in a, botrys_out u, botrys_out p, botrys_out info,
                 const botrys_options* options);
int botrys_pseudo_inverse(botrys_in a, botrys_out a_plus, botrys_out info, botrys_out rank,
                          const botrys_options* options);

/* Tridiagonal systems. */
int botrys_tridiagonal_solve(botrys_in lower, botrys_in diagonal, botrys_in upper, botrys_in b,
                             botrys_out x, botrys_out info, const botrys_options* options);
int botrys_tridiagonal_factor(botrys_in lower, botrys_in diagonal, botrys_in upper, botrys_out lu,
                              botrys_out pivots, botrys_out info, const botrys_options* options);
int botrys_tridiagonal_lu_solve(botrys_in lu, botrys_in pivots, botrys_in b, botrys_out x,
                                botrys_out info, const botrys_options* options);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
