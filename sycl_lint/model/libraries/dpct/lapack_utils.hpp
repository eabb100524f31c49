// Stand-in for SYCLomatic's counterpart of cuSOLVER.
#ifndef _SYCL_MODEL_DPCT_LAPACK_UTILS_HPP
#define _SYCL_MODEL_DPCT_LAPACK_UTILS_HPP

#include <dpct/blas_utils.hpp>

namespace dpct::lapack {

#define _MODEL_ROUTINE(name) template <class... Types, class... Args> int name(const Args &...) {}
_MODEL_ROUTINE(sygvd) _MODEL_ROUTINE(hegvd) _MODEL_ROUTINE(potrf_batch) _MODEL_ROUTINE(potrs_batch)
_MODEL_ROUTINE(getrs) _MODEL_ROUTINE(potrs) _MODEL_ROUTINE(getrf) _MODEL_ROUTINE(getrf_scratchpad_size)
_MODEL_ROUTINE(geqrf) _MODEL_ROUTINE(geqrf_scratchpad_size) _MODEL_ROUTINE(gesvd) _MODEL_ROUTINE(gesvd_scratchpad_size)
_MODEL_ROUTINE(potrf) _MODEL_ROUTINE(potrf_scratchpad_size) _MODEL_ROUTINE(syheevx)
_MODEL_ROUTINE(syheevx_scratchpad_size) _MODEL_ROUTINE(syhegvx) _MODEL_ROUTINE(syhegvx_scratchpad_size)
_MODEL_ROUTINE(syhegvd) _MODEL_ROUTINE(syhegvd_scratchpad_size) _MODEL_ROUTINE(syheev)
_MODEL_ROUTINE(syheev_scratchpad_size) _MODEL_ROUTINE(syheevd) _MODEL_ROUTINE(syheevd_scratchpad_size)
_MODEL_ROUTINE(trtri) _MODEL_ROUTINE(trtri_scratchpad_size)
#undef _MODEL_ROUTINE

} // namespace dpct::lapack

#endif
