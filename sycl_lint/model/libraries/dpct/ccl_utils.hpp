// Stand-in for SYCLomatic's counterpart of NCCL, without oneCCL's own names.
#ifndef _SYCL_MODEL_DPCT_CCL_UTILS_HPP
#define _SYCL_MODEL_DPCT_CCL_UTILS_HPP

#include <dpct/dpct.hpp>

namespace dpct::ccl {

int get_version();
struct communicator_wrapper {
  template <class... Args> communicator_wrapper(const Args &...) {}
  int rank() const, size() const;
  sycl::device get_device() const;
  void allreduce(...), reduce(...), broadcast(...), reduce_scatter(...);
};
using comm_ptr = communicator_wrapper *;

} // namespace dpct::ccl

#endif
