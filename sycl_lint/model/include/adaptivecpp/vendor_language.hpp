// The cuda and hip flows are Clang's CUDA and HIP, so kernels may use those languages' own names.
#ifndef _SYCL_MODEL_ADAPTIVECPP_VENDOR_LANGUAGE_HPP
#define _SYCL_MODEL_ADAPTIVECPP_VENDOR_LANGUAGE_HPP
#if ACPP_LIBKERNEL_COMPILER_SUPPORTS_CUDA || ACPP_LIBKERNEL_COMPILER_SUPPORTS_HIP

#define __host__
#define __device__
#define __forceinline__ inline

#if ACPP_LIBKERNEL_IS_DEVICE_PASS_CUDA
constexpr int warpSize = 32;
#elif defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
constexpr int warpSize = 32;
#else
constexpr int warpSize = 64;
#endif

#define _MODEL_ATOMIC(name)                                                                                            \
  template <class T> T name(T *address, sycl::detail::identity_t<T>) {                                                 \
    return sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>(*address).load();              \
  }
_MODEL_ATOMIC(atomicAdd) _MODEL_ATOMIC(atomicSub) _MODEL_ATOMIC(atomicMin) _MODEL_ATOMIC(atomicMax)
_MODEL_ATOMIC(atomicExch) _MODEL_ATOMIC(atomicAddNoRet) _MODEL_ATOMIC(unsafeAtomicAdd)
#undef _MODEL_ATOMIC

template <class T> T __ldg(const T *);
void __threadfence(), __threadfence_block(), __threadfence_system();

#endif
#endif
