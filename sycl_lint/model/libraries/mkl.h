// Stand-in for the basics of MKL's C interface.
#ifndef _SYCL_MODEL_MKL_H
#define _SYCL_MODEL_MKL_H

#include <oneapi/mkl.hpp>

enum CBLAS_LAYOUT { CblasRowMajor = 101, CblasColMajor };
enum CBLAS_TRANSPOSE { CblasNoTrans = 111, CblasTrans, CblasConjTrans };
enum CBLAS_UPLO { CblasUpper = 121, CblasLower };
enum CBLAS_DIAG { CblasNonUnit = 131, CblasUnit };
enum CBLAS_SIDE { CblasLeft = 141, CblasRight };
using CBLAS_ORDER = CBLAS_LAYOUT;
#define LAPACK_ROW_MAJOR 101
#define LAPACK_COL_MAJOR 102
#define lapack_int MKL_INT
void mkl_get_version(MKLVersion *), mkl_get_version_string(char *, int), mkl_set_num_threads(int), mkl_free_buffers();
int mkl_get_max_threads();
double dsecnd(), cblas_ddot(...), cblas_dnrm2(...), cblas_dasum(...);
float cblas_sdot(...), cblas_snrm2(...), cblas_sasum(...);
void cblas_cgemm(...), cblas_zgemm(...), cblas_ssyrk(...), cblas_dsyrk(...), cblas_sger(...), cblas_dger(...);
void *mkl_malloc(std::size_t, int alignment), *mkl_calloc(std::size_t, std::size_t, int alignment), mkl_free(void *);
void cblas_sgemm(...), cblas_dgemm(...), cblas_sgemv(...), cblas_dgemv(...), cblas_strsm(...), cblas_dtrsm(...);
void cblas_saxpy(...), cblas_daxpy(...), cblas_scopy(...), cblas_dcopy(...), cblas_sscal(...), cblas_dscal(...);

#endif
