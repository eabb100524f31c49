// Access to native back-end objects. Only the handle types of the vendors' interfaces are declared.
// <sycl/sycl.hpp> brings the OpenCL header. These are spelt so that the real one can still be included.
#ifndef _SYCL_MODEL_INTEROP_HPP
#define _SYCL_MODEL_INTEROP_HPP

typedef std::int8_t cl_char;
typedef std::uint8_t cl_uchar;
typedef std::int16_t cl_short;
typedef std::uint16_t cl_ushort;
typedef std::int32_t cl_int;
typedef std::uint32_t cl_uint;
typedef std::int64_t cl_long;
typedef std::uint64_t cl_ulong;
typedef float cl_float;
typedef double cl_double;
typedef std::uint16_t cl_half;
typedef cl_int cl_build_status;
typedef cl_uint cl_addressing_mode, cl_bool, cl_buffer_create_type, cl_channel_order, cl_channel_type,
    cl_command_queue_info, cl_command_type, cl_context_info, cl_device_info, cl_device_local_mem_type,
    cl_device_mem_cache_type, cl_event_info, cl_filter_mode, cl_image_info, cl_kernel_arg_access_qualifier,
    cl_kernel_arg_address_qualifier, cl_kernel_arg_info, cl_kernel_exec_info, cl_kernel_info, cl_kernel_sub_group_info,
    cl_kernel_work_group_info, cl_khronos_vendor_id, cl_mem_info, cl_mem_object_type, cl_pipe_info, cl_platform_info,
    cl_profiling_info, cl_program_binary_type, cl_program_build_info, cl_program_info, cl_sampler_info, cl_version;
typedef cl_ulong cl_bitfield, cl_command_queue_properties, cl_device_affinity_domain, cl_device_atomic_capabilities,
    cl_device_device_enqueue_capabilities, cl_device_exec_capabilities, cl_device_fp_config, cl_device_svm_capabilities,
    cl_device_type, cl_kernel_arg_type_qualifier, cl_map_flags, cl_mem_flags, cl_mem_migration_flags, cl_mem_properties,
    cl_properties, cl_queue_properties, cl_sampler_properties, cl_svm_mem_flags;
typedef std::intptr_t cl_context_properties, cl_device_partition_property, cl_pipe_properties;
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_event *cl_event;
typedef struct _cl_sampler *cl_sampler;
#define CL_SUCCESS 0

namespace sycl::inline _V1 {

template <backend Backend, class Object> struct backend_native { using type = void *; };
template <backend Backend, class Object> using backend_input_t = backend_return_t<Backend, Object>;
template <backend Backend> struct backend_traits {
  template <class Object> using input_type = backend_input_t<Backend, Object>;
  template <class Object> using return_type = backend_return_t<Backend, Object>;
};

} // namespace sycl

#define _MODEL_NATIVE(Backend, Object, Handle)                                                                         \
  using _model_##Backend##_##Object = Handle;                                                                          \
  template <> struct sycl::backend_native<sycl::backend::Backend, sycl::Object> {                                      \
    using type = _model_##Backend##_##Object;                                                                          \
  };
_MODEL_NATIVE(opencl, platform, cl_platform_id)
_MODEL_NATIVE(opencl, device, cl_device_id)
_MODEL_NATIVE(opencl, context, cl_context)
_MODEL_NATIVE(opencl, queue, cl_command_queue)
_MODEL_NATIVE(opencl, kernel, cl_kernel)
_MODEL_NATIVE(ext_oneapi_level_zero, platform, struct _ze_driver_handle_t *)
_MODEL_NATIVE(ext_oneapi_level_zero, device, struct _ze_device_handle_t *)
_MODEL_NATIVE(ext_oneapi_level_zero, context, struct _ze_context_handle_t *)
_MODEL_NATIVE(ext_oneapi_level_zero, event, struct _ze_event_handle_t *)
_MODEL_NATIVE(ext_oneapi_cuda, device, int)
_MODEL_NATIVE(ext_oneapi_cuda, queue, struct CUstream_st *)
_MODEL_NATIVE(ext_oneapi_cuda, event, struct CUevent_st *)
_MODEL_NATIVE(ext_oneapi_hip, device, int)
_MODEL_NATIVE(ext_oneapi_hip, queue, struct ihipStream_t *)
_MODEL_NATIVE(ext_oneapi_hip, event, struct ihipEvent_t *)
#undef _MODEL_NATIVE
template <class T, int Dimensions> struct sycl::backend_native<sycl::backend::opencl, sycl::buffer<T, Dimensions>> {
  using type = std::vector<cl_mem>;
};

namespace sycl::inline _V1 {

template <backend Backend, class Object> backend_return_t<Backend, Object> get_native(const Object &) {}

namespace detail {
/// Stands for a native handle or a braced list of them.
struct native_input {
  template <class... Parts> native_input(const Parts &...) {}
};
} // namespace detail

#define _MODEL_MAKE(Object)                                                                                            \
  template <backend Backend, class... Rest> Object make_##Object(detail::native_input, const Rest &...) {}
_MODEL_MAKE(platform) _MODEL_MAKE(device) _MODEL_MAKE(context) _MODEL_MAKE(queue) _MODEL_MAKE(event) _MODEL_MAKE(kernel)
#undef _MODEL_MAKE
template <backend Backend, bundle_state State>
kernel_bundle<State> make_kernel_bundle(detail::native_input, const context &);
template <backend Backend, class T, int Dimensions = 1>
buffer<T, Dimensions> make_buffer(detail::native_input, const context &, event = {}) {}

namespace opencl {
bool has_extension(const platform &, const std::string &), has_extension(const device &, const std::string &);
}

namespace ext::oneapi::level_zero {
enum class ownership { transfer, keep };
}

} // namespace sycl

#endif
