// Stand-in for SYCLomatic's counterpart of cuSPARSE.
#ifndef _SYCL_MODEL_DPCT_SPARSE_UTILS_HPP
#define _SYCL_MODEL_DPCT_SPARSE_UTILS_HPP

#include <dpct/blas_utils.hpp>

namespace dpct::sparse {

struct descriptor {
  void set_queue(queue_ptr);
  sycl::queue &get_queue();
};
using descriptor_ptr = descriptor *;

enum matrix_format { csr = 1, csc, coo };
enum class conversion_scope { index, index_and_value };
enum class matrix_attribute { uplo, diag };
struct matrix_info {
  enum class matrix_type { ge, sy, he, tr };
  void set_matrix_type(matrix_type), set_index_base(oneapi::mkl::index_base);
  void set_uplo(oneapi::mkl::uplo), set_diag(oneapi::mkl::diag);
};
struct optimize_info {};

#define _MODEL_DESCRIPTOR(name)                                                                                        \
  struct name {                                                                                                        \
    template <class... Args> name(Args...) {}                                                                          \
    void *get_value(), set_value(void *), get_desc(...), get_size(...), set_pointers(...), set_attribute(...);         \
  };
_MODEL_DESCRIPTOR(sparse_matrix_desc) _MODEL_DESCRIPTOR(dense_vector_desc) _MODEL_DESCRIPTOR(dense_matrix_desc)
#undef _MODEL_DESCRIPTOR
using sparse_matrix_desc_t = std::shared_ptr<sparse_matrix_desc>;

#define _MODEL_ROUTINE(name) template <class... Types, class... Args> int name(const Args &...) {}
_MODEL_ROUTINE(csrmv) _MODEL_ROUTINE(csrmm) _MODEL_ROUTINE(csrsv) _MODEL_ROUTINE(optimize_csrsv) _MODEL_ROUTINE(csr2csc)
_MODEL_ROUTINE(spmv) _MODEL_ROUTINE(spmm) _MODEL_ROUTINE(spgemm_work_estimation) _MODEL_ROUTINE(spgemm_compute)
_MODEL_ROUTINE(spgemm_finalize) _MODEL_ROUTINE(spsv) _MODEL_ROUTINE(spsv_optimize) _MODEL_ROUTINE(spsm)
_MODEL_ROUTINE(spsm_optimize)
#undef _MODEL_ROUTINE

} // namespace dpct::sparse

#endif
