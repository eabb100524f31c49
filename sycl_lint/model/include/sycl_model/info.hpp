// Descriptors for get_info, each with the type that DPC++ returns for it.
#ifndef _SYCL_MODEL_INFO_HPP
#define _SYCL_MODEL_INFO_HPP

#define _MODEL_INFO(name, ...) struct name { using return_type = __VA_ARGS__; };
#define _MODEL_BOOL(name) _MODEL_INFO(name, bool)
#define _MODEL_U32(name) _MODEL_INFO(name, std::uint32_t)
#define _MODEL_U64(name) _MODEL_INFO(name, std::uint64_t)
#define _MODEL_SIZE(name) _MODEL_INFO(name, std::size_t)
#define _MODEL_TEXT(name) _MODEL_INFO(name, std::string)
#define _MODEL_LIST(name, T) _MODEL_INFO(name, std::vector<T>)
#define _MODEL_WIDTH(type) _MODEL_U32(preferred_vector_width_##type) _MODEL_U32(native_vector_width_##type)
#define _MODEL_ATOMIC_CAPABILITIES                                                                                     \
  _MODEL_LIST(atomic_memory_order_capabilities, memory_order)                                                          \
  _MODEL_LIST(atomic_fence_order_capabilities, memory_order)                                                           \
  _MODEL_LIST(atomic_memory_scope_capabilities, memory_scope)                                                          \
  _MODEL_LIST(atomic_fence_scope_capabilities, memory_scope)

namespace sycl::inline _V1::info {

enum class device_type : unsigned { all = 1, gpu, cpu, accelerator, custom, automatic, host };
enum class partition_property {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain,
  ext_intel_partition_by_cslice,
};
enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable,
};
enum class local_mem_type { none, local, global };
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };
enum class event_command_status { complete, running, submitted, ext_oneapi_unknown };
enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float,
};

namespace platform {
_MODEL_TEXT(profile) _MODEL_TEXT(version) _MODEL_TEXT(name) _MODEL_TEXT(vendor) _MODEL_LIST(extensions, std::string)
} // namespace platform

namespace context {
_MODEL_U32(reference_count) _MODEL_INFO(platform, sycl::platform) _MODEL_LIST(devices, sycl::device)
_MODEL_ATOMIC_CAPABILITIES
} // namespace context

namespace device {
_MODEL_INFO(device_type, info::device_type) _MODEL_INFO(platform, sycl::platform)
_MODEL_INFO(parent_device, sycl::device) _MODEL_LIST(aspects, aspect) _MODEL_LIST(extensions, std::string)
_MODEL_TEXT(name) _MODEL_TEXT(vendor) _MODEL_U32(vendor_id) _MODEL_TEXT(driver_version) _MODEL_TEXT(profile)
_MODEL_TEXT(version) _MODEL_TEXT(backend_version) _MODEL_TEXT(opencl_c_version) _MODEL_U32(reference_count)

_MODEL_U32(max_compute_units) _MODEL_U32(max_work_item_dimensions) _MODEL_SIZE(max_work_group_size)
template <int Dimensions = 3> _MODEL_INFO(max_work_item_sizes, range<Dimensions>)
_MODEL_U32(max_num_sub_groups) _MODEL_LIST(sub_group_sizes, std::size_t)
_MODEL_BOOL(sub_group_independent_forward_progress) _MODEL_U32(max_clock_frequency) _MODEL_SIZE(max_parameter_size)
_MODEL_WIDTH(char) _MODEL_WIDTH(short) _MODEL_WIDTH(int) _MODEL_WIDTH(long) _MODEL_WIDTH(float) _MODEL_WIDTH(double)
_MODEL_WIDTH(half) _MODEL_WIDTH(long_long)
_MODEL_LIST(half_fp_config, fp_config) _MODEL_LIST(single_fp_config, fp_config) _MODEL_LIST(double_fp_config, fp_config)

_MODEL_U32(address_bits) _MODEL_U64(max_mem_alloc_size) _MODEL_U32(mem_base_addr_align) _MODEL_U64(global_mem_size)
_MODEL_INFO(global_mem_cache_type, info::global_mem_cache_type) _MODEL_U32(global_mem_cache_line_size)
_MODEL_U64(global_mem_cache_size) _MODEL_U64(max_constant_buffer_size) _MODEL_U32(max_constant_args)
_MODEL_INFO(local_mem_type, info::local_mem_type) _MODEL_U64(local_mem_size) _MODEL_BOOL(error_correction_support)
_MODEL_BOOL(host_unified_memory) _MODEL_BOOL(usm_device_allocations) _MODEL_BOOL(usm_host_allocations)
_MODEL_BOOL(usm_shared_allocations) _MODEL_BOOL(usm_restricted_shared_allocations) _MODEL_BOOL(usm_system_allocations)
_MODEL_BOOL(atomic64) _MODEL_ATOMIC_CAPABILITIES

_MODEL_BOOL(image_support) _MODEL_U32(max_read_image_args) _MODEL_U32(max_write_image_args) _MODEL_U32(max_samplers)
_MODEL_SIZE(image2d_max_width) _MODEL_SIZE(image2d_max_height) _MODEL_SIZE(image3d_max_width)
_MODEL_SIZE(image3d_max_height) _MODEL_SIZE(image3d_max_depth) _MODEL_SIZE(image_max_buffer_size)
_MODEL_SIZE(image_max_array_size)

_MODEL_SIZE(profiling_timer_resolution) _MODEL_BOOL(queue_profiling) _MODEL_BOOL(is_endian_little)
_MODEL_BOOL(is_available) _MODEL_BOOL(is_compiler_available) _MODEL_BOOL(is_linker_available)
_MODEL_LIST(execution_capabilities, execution_capability) _MODEL_LIST(built_in_kernel_ids, kernel_id)
_MODEL_LIST(built_in_kernels, std::string) _MODEL_SIZE(printf_buffer_size) _MODEL_BOOL(preferred_interop_user_sync)

_MODEL_U32(partition_max_sub_devices) _MODEL_LIST(partition_properties, partition_property)
_MODEL_LIST(partition_affinity_domains, partition_affinity_domain)
_MODEL_INFO(partition_type_property, partition_property)
_MODEL_INFO(partition_type_affinity_domain, partition_affinity_domain)

_MODEL_TEXT(ext_intel_pci_address) _MODEL_U32(ext_intel_gpu_eu_count) _MODEL_U32(ext_intel_gpu_eu_simd_width)
_MODEL_U32(ext_intel_gpu_slices) _MODEL_U32(ext_intel_gpu_subslices_per_slice)
_MODEL_U32(ext_intel_gpu_eu_count_per_subslice) _MODEL_U32(ext_intel_gpu_hw_threads_per_eu)
_MODEL_U64(ext_intel_max_mem_bandwidth) _MODEL_INFO(ext_intel_device_info_uuid, std::array<unsigned char, 16>)
_MODEL_INFO(ext_oneapi_max_work_groups_1d, id<1>) _MODEL_INFO(ext_oneapi_max_work_groups_2d, id<2>)
_MODEL_INFO(ext_oneapi_max_work_groups_3d, id<3>) _MODEL_SIZE(ext_oneapi_max_global_work_groups)
_MODEL_BOOL(ext_oneapi_srgb) _MODEL_BOOL(ext_oneapi_cuda_cluster_group)
} // namespace device

namespace queue {
_MODEL_INFO(context, sycl::context) _MODEL_INFO(device, sycl::device) _MODEL_U32(reference_count)
} // namespace queue

namespace kernel {
_MODEL_U32(num_args) _MODEL_TEXT(attributes) _MODEL_TEXT(function_name) _MODEL_U32(reference_count)
_MODEL_INFO(context, sycl::context)
} // namespace kernel

namespace kernel_device_specific {
_MODEL_INFO(global_work_size, range<3>) _MODEL_SIZE(work_group_size) _MODEL_INFO(compile_work_group_size, range<3>)
_MODEL_SIZE(preferred_work_group_size_multiple) _MODEL_SIZE(private_mem_size) _MODEL_U32(max_num_sub_groups)
_MODEL_U32(compile_num_sub_groups) _MODEL_U32(max_sub_group_size) _MODEL_U32(compile_sub_group_size)
_MODEL_U32(ext_codeplay_num_regs)
} // namespace kernel_device_specific

namespace event {
_MODEL_INFO(command_execution_status, event_command_status) _MODEL_U32(reference_count)
} // namespace event

namespace event_profiling {
_MODEL_U64(command_submit) _MODEL_U64(command_start) _MODEL_U64(command_end)
} // namespace event_profiling

} // namespace sycl::info

namespace sycl::inline _V1::ext::intel {
enum class throttle_reason { power_cap, current_limit, thermal_limit, psu_alert, sw_range, hw_range, other };
}

namespace sycl::inline _V1::ext::intel::info {
namespace device {
_MODEL_U32(device_id) _MODEL_TEXT(pci_address) _MODEL_INFO(uuid, std::array<unsigned char, 16>)
_MODEL_U32(gpu_eu_count) _MODEL_U32(gpu_eu_simd_width) _MODEL_U32(gpu_slices) _MODEL_U32(gpu_subslices_per_slice)
_MODEL_U32(gpu_eu_count_per_subslice) _MODEL_U32(gpu_hw_threads_per_eu) _MODEL_U64(max_mem_bandwidth)
_MODEL_U64(free_memory) _MODEL_U32(memory_clock_rate) _MODEL_U32(memory_bus_width)
_MODEL_INFO(max_compute_queue_indices, int) _MODEL_INFO(fan_speed, int) _MODEL_INFO(min_power_limit, int)
_MODEL_INFO(max_power_limit, int) _MODEL_INFO(luid, std::array<unsigned char, 8>) _MODEL_U32(node_mask)
_MODEL_LIST(current_clock_throttle_reasons, throttle_reason) _MODEL_U32(xe_stack_count)
_MODEL_U32(xe_regions_per_stack) _MODEL_U32(xe_clusters_per_region) _MODEL_U32(xe_cores_per_cluster)
_MODEL_U32(eus_per_xe_core) _MODEL_U32(max_lanes_per_hw_thread)
} // namespace device
namespace kernel_device_specific { _MODEL_SIZE(spill_memory_size) }
} // namespace sycl::ext::intel::info

namespace sycl::inline _V1::ext::oneapi::info::device { _MODEL_SIZE(num_compute_units) }
namespace sycl::inline _V1::ext::codeplay::experimental::info::device { _MODEL_U32(max_registers_per_work_group) }

namespace sycl::inline _V1::ext::oneapi::experimental {
namespace matrix { struct combination; }
namespace info::device {
_MODEL_INFO(architecture, experimental::architecture) _MODEL_SIZE(max_global_work_groups)
template <int Dimensions> _MODEL_INFO(max_work_groups, id<Dimensions>)
_MODEL_LIST(matrix_combinations, matrix::combination) _MODEL_LIST(component_devices, sycl::device)
_MODEL_INFO(composite_device, sycl::device) _MODEL_U32(image_row_pitch_align) _MODEL_SIZE(max_image_linear_row_pitch)
_MODEL_SIZE(max_image_linear_width) _MODEL_SIZE(max_image_linear_height) _MODEL_INFO(mipmap_max_anisotropy, float)
template <execution_scope> _MODEL_LIST(work_group_progress_capabilities, forward_progress_guarantee)
template <execution_scope> _MODEL_LIST(sub_group_progress_capabilities, forward_progress_guarantee)
template <execution_scope> _MODEL_LIST(work_item_progress_capabilities, forward_progress_guarantee)
} // namespace info::device
namespace info::kernel_queue_specific {
_MODEL_SIZE(max_num_work_groups) _MODEL_SIZE(max_num_work_group_sync) _MODEL_SIZE(max_work_group_size)
_MODEL_U32(max_sub_group_size) _MODEL_U32(num_sub_groups)
template <int Dimensions> _MODEL_INFO(max_work_item_sizes, id<Dimensions>)
} // namespace info::kernel_queue_specific
} // namespace sycl::ext::oneapi::experimental

#undef _MODEL_ATOMIC_CAPABILITIES
#undef _MODEL_WIDTH
#undef _MODEL_LIST
#undef _MODEL_TEXT
#undef _MODEL_SIZE
#undef _MODEL_U64
#undef _MODEL_U32
#undef _MODEL_BOOL
#undef _MODEL_INFO

#endif
