#include <dpct/blas_utils.hpp>
