// AdaptiveCpp's macros, from those that its compiler sets in each pass. Older releases spell them with HIPSYCL.
#ifndef _SYCL_MODEL_ADAPTIVECPP_MACROS_HPP
#define _SYCL_MODEL_ADAPTIVECPP_MACROS_HPP

#define SYCL_IMPLEMENTATION_ACPP
#define SYCL_IMPLEMENTATION_HIPSYCL
#define ACPP_VERSION_MAJOR 24
#define ACPP_VERSION_MINOR 6
#define ACPP_VERSION_PATCH 0
#define HIPSYCL_VERSION_MAJOR ACPP_VERSION_MAJOR
#define HIPSYCL_VERSION_MINOR ACPP_VERSION_MINOR
#define HIPSYCL_VERSION_PATCH ACPP_VERSION_PATCH

#define ACPP_EXT_AUTO_PLACEHOLDER_REQUIRE
#define ACPP_EXT_BUFFER_PAGE_SIZE
#define ACPP_EXT_BUFFER_USM_INTEROP
#define ACPP_EXT_CG_PROPERTY_PREFER_EXECUTION_LANE
#define ACPP_EXT_CG_PROPERTY_PREFER_GROUP_SIZE
#define ACPP_EXT_CG_PROPERTY_RETARGET
#define ACPP_EXT_COARSE_GRAINED_EVENTS
#define ACPP_EXT_DYNAMIC_FUNCTIONS
#define ACPP_EXT_ENQUEUE_CUSTOM_OPERATION
#define ACPP_EXT_EXPLICIT_BUFFER_POLICIES
#define ACPP_EXT_MULTI_DEVICE_QUEUE
#define ACPP_EXT_PREFETCH_HOST
#define ACPP_EXT_QUEUE_PRIORITY
#define ACPP_EXT_QUEUE_WAIT_LIST
#define ACPP_EXT_SCOPED_PARALLELISM_V2
#define ACPP_EXT_SPECIALIZED
#define ACPP_EXT_UPDATE_DEVICE
#define HIPSYCL_EXT_AUTO_PLACEHOLDER_REQUIRE
#define HIPSYCL_EXT_BUFFER_PAGE_SIZE
#define HIPSYCL_EXT_BUFFER_USM_INTEROP
#define HIPSYCL_EXT_CG_PROPERTY_PREFER_EXECUTION_LANE
#define HIPSYCL_EXT_CG_PROPERTY_PREFER_GROUP_SIZE
#define HIPSYCL_EXT_CG_PROPERTY_RETARGET
#define HIPSYCL_EXT_COARSE_GRAINED_EVENTS
#define HIPSYCL_EXT_DYNAMIC_FUNCTIONS
#define HIPSYCL_EXT_ENQUEUE_CUSTOM_OPERATION
#define HIPSYCL_EXT_EXPLICIT_BUFFER_POLICIES
#define HIPSYCL_EXT_MULTI_DEVICE_QUEUE
#define HIPSYCL_EXT_PREFETCH_HOST
#define HIPSYCL_EXT_QUEUE_PRIORITY
#define HIPSYCL_EXT_QUEUE_WAIT_LIST
#define HIPSYCL_EXT_SCOPED_PARALLELISM_V2
#define HIPSYCL_EXT_SPECIALIZED
#define HIPSYCL_EXT_UPDATE_DEVICE

#if defined(__CUDA_ARCH__)
#define ACPP_LIBKERNEL_IS_DEVICE_PASS_CUDA 1
#else
#define ACPP_LIBKERNEL_IS_DEVICE_PASS_CUDA 0
#endif
#if defined(__HIP_DEVICE_COMPILE__)
#define ACPP_LIBKERNEL_IS_DEVICE_PASS_HIP 1
#else
#define ACPP_LIBKERNEL_IS_DEVICE_PASS_HIP 0
#endif
#if defined(__ACPP_ENABLE_LLVM_SSCP_TARGET__) && !defined(__SYCL_DEVICE_ONLY__)
#define ACPP_LIBKERNEL_IS_DEVICE_PASS_SSCP 1
#else
#define ACPP_LIBKERNEL_IS_DEVICE_PASS_SSCP 0
#endif
#if defined(__ACPP_ENABLE_CUDA_TARGET__)
#define ACPP_LIBKERNEL_COMPILER_SUPPORTS_CUDA 1
#else
#define ACPP_LIBKERNEL_COMPILER_SUPPORTS_CUDA 0
#endif
#if defined(__ACPP_ENABLE_HIP_TARGET__)
#define ACPP_LIBKERNEL_COMPILER_SUPPORTS_HIP 1
#else
#define ACPP_LIBKERNEL_COMPILER_SUPPORTS_HIP 0
#endif
#if defined(__ACPP_ENABLE_LLVM_SSCP_TARGET__)
#define ACPP_LIBKERNEL_COMPILER_SUPPORTS_SSCP 1
#else
#define ACPP_LIBKERNEL_COMPILER_SUPPORTS_SSCP 0
#endif
#define ACPP_LIBKERNEL_IS_DEVICE_PASS_HOST (!ACPP_LIBKERNEL_IS_DEVICE_PASS_CUDA && !ACPP_LIBKERNEL_IS_DEVICE_PASS_HIP)
#define ACPP_LIBKERNEL_IS_DEVICE_PASS (!ACPP_LIBKERNEL_IS_DEVICE_PASS_HOST || ACPP_LIBKERNEL_IS_DEVICE_PASS_SSCP)
#define ACPP_LIBKERNEL_IS_UNIFIED_HOST_DEVICE_PASS ACPP_LIBKERNEL_IS_DEVICE_PASS_SSCP
#define ACPP_LIBKERNEL_COMPILER_SUPPORTS_HOST 1
#define HIPSYCL_LIBKERNEL_IS_DEVICE_PASS_CUDA ACPP_LIBKERNEL_IS_DEVICE_PASS_CUDA
#define HIPSYCL_LIBKERNEL_IS_DEVICE_PASS_HIP ACPP_LIBKERNEL_IS_DEVICE_PASS_HIP
#define HIPSYCL_LIBKERNEL_IS_DEVICE_PASS_SSCP ACPP_LIBKERNEL_IS_DEVICE_PASS_SSCP
#define HIPSYCL_LIBKERNEL_COMPILER_SUPPORTS_CUDA ACPP_LIBKERNEL_COMPILER_SUPPORTS_CUDA
#define HIPSYCL_LIBKERNEL_COMPILER_SUPPORTS_HIP ACPP_LIBKERNEL_COMPILER_SUPPORTS_HIP
#define HIPSYCL_LIBKERNEL_COMPILER_SUPPORTS_SSCP ACPP_LIBKERNEL_COMPILER_SUPPORTS_SSCP
#define HIPSYCL_LIBKERNEL_IS_DEVICE_PASS_HOST ACPP_LIBKERNEL_IS_DEVICE_PASS_HOST
#define HIPSYCL_LIBKERNEL_IS_DEVICE_PASS ACPP_LIBKERNEL_IS_DEVICE_PASS
#define HIPSYCL_LIBKERNEL_IS_UNIFIED_HOST_DEVICE_PASS ACPP_LIBKERNEL_IS_UNIFIED_HOST_DEVICE_PASS
#define HIPSYCL_LIBKERNEL_COMPILER_SUPPORTS_HOST ACPP_LIBKERNEL_COMPILER_SUPPORTS_HOST

#ifdef __SYCL_DEVICE_ONLY__
#define SYCL_DEVICE_ONLY
#else
#define HIPSYCL_PLATFORM_CPU
#endif
#if ACPP_LIBKERNEL_COMPILER_SUPPORTS_CUDA
#define HIPSYCL_PLATFORM_CUDA
#endif
#if ACPP_LIBKERNEL_COMPILER_SUPPORTS_HIP
#define HIPSYCL_PLATFORM_HIP
#define HIPSYCL_PLATFORM_ROCM
#endif

#define _MODEL_KEEP(...) __VA_ARGS__
#define _MODEL_DROP(...)
#if ACPP_LIBKERNEL_IS_DEVICE_PASS_SSCP
#define __SYCL_SINGLE_SOURCE__ 1
#ifdef __SL_GENERIC_DEVICE__
#define __acpp_sscp_is_device 1
#else
#define __acpp_sscp_is_device 0
#endif
#define __acpp_sscp_is_host (!__acpp_sscp_is_device)
#define __acpp_if_target_host(...) if (__acpp_sscp_is_host) { __VA_ARGS__ }
#define __acpp_if_target_device(...) if (__acpp_sscp_is_device) { __VA_ARGS__ }
#define __acpp_if_target_sscp __acpp_if_target_device
#elif ACPP_LIBKERNEL_IS_DEVICE_PASS
#define __acpp_if_target_host _MODEL_DROP
#define __acpp_if_target_device _MODEL_KEEP
#define __acpp_if_target_sscp _MODEL_DROP
#else
#define __acpp_if_target_host _MODEL_KEEP
#define __acpp_if_target_device _MODEL_DROP
#define __acpp_if_target_sscp _MODEL_DROP
#endif

#if ACPP_LIBKERNEL_IS_DEVICE_PASS_CUDA
#define __acpp_if_target_cuda _MODEL_KEEP
#define __acpp_warp_size 32
#else
#define __acpp_if_target_cuda _MODEL_DROP
#endif
#if ACPP_LIBKERNEL_IS_DEVICE_PASS_HIP
#define __acpp_if_target_hip _MODEL_KEEP
#define __acpp_warp_size warpSize
#else
#define __acpp_if_target_hip _MODEL_DROP
#endif
#define __acpp_if_target_hiplike(...) __acpp_if_target_cuda(__VA_ARGS__) __acpp_if_target_hip(__VA_ARGS__)
#define __acpp_backend_switch(host, sscp, cuda, hip)                                                                   \
  __acpp_if_target_host(host;) __acpp_if_target_sscp(sscp;) __acpp_if_target_cuda(cuda;) __acpp_if_target_hip(hip;)

#define __hipsycl_if_target_host __acpp_if_target_host
#define __hipsycl_if_target_device __acpp_if_target_device
#define __hipsycl_if_target_cuda __acpp_if_target_cuda
#define __hipsycl_if_target_hip __acpp_if_target_hip
#define __hipsycl_if_target_hiplike __acpp_if_target_hiplike
#define __hipsycl_if_target_sscp __acpp_if_target_sscp
#define __hipsycl_backend_switch __acpp_backend_switch
#define __hipsycl_warp_size __acpp_warp_size

#define ACPP_UNIVERSAL_TARGET
#define ACPP_KERNEL_TARGET
#define ACPP_HOST_TARGET
#define HIPSYCL_UNIVERSAL_TARGET
#define HIPSYCL_KERNEL_TARGET
#define HIPSYCL_HOST_TARGET
#define HIPSYCL_FORCE_INLINE inline

#endif
