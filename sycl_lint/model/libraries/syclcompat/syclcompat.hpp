// Stand-in for SYCLcompat.
#ifndef _SYCL_MODEL_SYCLCOMPAT_SYCLCOMPAT_HPP
#define _SYCL_MODEL_SYCLCOMPAT_SYCLCOMPAT_HPP

#include <migration_model/math.hpp>
#include <migration_model/runtime.hpp>

#define SYCLCOMPAT_MAJOR_VERSION 0
#define SYCLCOMPAT_MINOR_VERSION 2
#define SYCLCOMPAT_PATCH_VERSION 0
#define SYCLCOMPAT_COMPATIBILITY_TEMP 900
#define SYCLCOMPAT_EXPORT
#define SYCLCOMPAT_CHECK_ERROR(expression) ((expression), syclcompat::success)
#define __syclcompat_align__(n) __attribute__((aligned(n)))
#define __syclcompat_inline__ inline __attribute__((always_inline))
#define __syclcompat_noinline__ __attribute__((noinline))

template <class... Args> class syclcompat_kernel_name;
template <int Value> class syclcompat_kernel_scalar;

namespace syclcompat {
using namespace migration_model;

enum class memory_region { global, constant, local, usm_shared };
struct device_ext : device_base {
  using device_base::device_base;
  queue_ptr default_queue(), get_saved_queue() const;
  void set_default_queue(const sycl::queue &);
  bool is_native_host_atomic_supported();
};
void set_default_queue(const sycl::queue &);

#include <migration_model/own_names.inc>

#define _MODEL_MEMORY(name, region)                                                                                    \
  template <class T, std::size_t Dimensions> using name = device_memory<T, memory_region::region, Dimensions>;
_MODEL_MEMORY(global_memory, global) _MODEL_MEMORY(constant_memory, constant) _MODEL_MEMORY(shared_memory, usm_shared)
#undef _MODEL_MEMORY

namespace group {
#include <migration_model/block_primitives.inc>
}

#define _MODEL_QUERY(name) namespace name { std::size_t x(), y(), z(); }
_MODEL_QUERY(local_id) _MODEL_QUERY(local_range) _MODEL_QUERY(work_group_id) _MODEL_QUERY(work_group_range)
_MODEL_QUERY(global_id) _MODEL_QUERY(global_range)
#undef _MODEL_QUERY
void wg_barrier();
template <class T> auto local_mem() { return static_cast<std::conditional_t<__is_array(T), std::decay_t<T>, T *>>(0); }

#define _MODEL_QUEUE sycl::queue = get_default_queue()
#define _MODEL_ALLOCATE(name)                                                                                          \
  void *name(std::size_t, _MODEL_QUEUE);                                                                               \
  template <class T> T *name(std::size_t, _MODEL_QUEUE) {}
_MODEL_ALLOCATE(malloc) _MODEL_ALLOCATE(malloc_host) _MODEL_ALLOCATE(malloc_shared)
void free(void *, _MODEL_QUEUE), wait(_MODEL_QUEUE), wait_and_throw(_MODEL_QUEUE);
void *malloc(std::size_t &pitch, std::size_t x, std::size_t y, _MODEL_QUEUE), wait_and_free(void *, _MODEL_QUEUE);
pitched_data malloc(sycl::range<3>, _MODEL_QUEUE);
sycl::event enqueue_free(const std::vector<void *> &, const std::vector<sycl::event> &, _MODEL_QUEUE);
template <class Kernel, class Size>
std::size_t max_active_work_groups_per_cu(Size work_group, std::size_t local_bytes, _MODEL_QUEUE) {}
#undef _MODEL_ALLOCATE
#undef _MODEL_QUEUE
sycl::queue create_queue(bool print_on_async_exceptions = false, bool in_order = true);

#define _MODEL_COMMAND(name)                                                                                           \
  template <class T = void, class... Args> void name(const Args &...) {}                                               \
  template <class T = void, class... Args> sycl::event name##_async(const Args &...) {}
_MODEL_COMMAND(memcpy) _MODEL_COMMAND(memset) _MODEL_COMMAND(fill) _MODEL_COMMAND(memset_d16)
_MODEL_COMMAND(memset_d32)
#undef _MODEL_COMMAND

template <int Dimensions>
sycl::nd_range<Dimensions> compute_nd_range(sycl::range<Dimensions> items, sycl::range<Dimensions> work_group);
sycl::nd_range<1> compute_nd_range(int items, int work_group);
template <class T> std::enable_if_t<std::is_integral_v<T>, T> ptr_to_int(void *);

template <auto Function, int Dimensions, class... Args>
sycl::event launch(const sycl::nd_range<Dimensions> &size, Args... args) {
  return sycl::queue().parallel_for(size, [=](sycl::nd_item<Dimensions>) { Function(args...); });
}
template <auto Function, int Dimensions, class... Args>
sycl::event launch(const sycl::nd_range<Dimensions> &size, sycl::queue queue, Args... args) {
  return queue.parallel_for(size, [=](sycl::nd_item<Dimensions>) { Function(args...); });
}
template <auto Function, class... Args> sycl::event launch(const dim3 &groups, const dim3 &group, Args... args) {
  return launch<Function>(sycl::nd_range<3>(groups * group, group), args...);
}
template <auto Function, class... Args>
sycl::event launch(const dim3 &groups, const dim3 &group, sycl::queue queue, Args... args) {
  return launch<Function>(sycl::nd_range<3>(groups * group, group), queue, args...);
}

namespace experimental {
namespace sycl_exp = sycl::ext::oneapi::experimental;

#define _MODEL_PROPERTIES(name)                                                                                        \
  template <class Properties> struct name {                                                                            \
    template <class... Values> name(Values...) {}                                                                      \
  };                                                                                                                   \
  template <class... Values> name(Values...) -> name<sycl_exp::properties<Values...>>;                                 \
  template <class... Values> name(sycl_exp::properties<Values...>) -> name<sycl_exp::properties<Values...>>;
_MODEL_PROPERTIES(kernel_properties) _MODEL_PROPERTIES(launch_properties)
#undef _MODEL_PROPERTIES
struct local_mem_size {
  local_mem_size(std::size_t = 0);
};

template <class... Parts> struct kernel_properties_among { using type = sycl_exp::empty_properties_t; };
template <class First, class... Rest>
struct kernel_properties_among<First, Rest...> : kernel_properties_among<Rest...> {};
template <class Properties, class... Rest>
struct kernel_properties_among<kernel_properties<Properties>, Rest...> { using type = Properties; };

template <class Properties, bool HasLocalMemory> struct launch_policy {
  template <class... Parts> launch_policy(Parts...) {}
};
template <class... Parts>
launch_policy(Parts...)
    -> launch_policy<typename kernel_properties_among<Parts...>::type, (__is_same(Parts, local_mem_size) || ...)>;

template <auto Function, class Properties, bool HasLocalMemory, class... Args>
sycl::event launch(launch_policy<Properties, HasLocalMemory>, sycl::queue queue, Args... args) {
  return queue.parallel_for(sycl::detail::make<sycl::nd_range<3>>(), Properties(), [=](sycl::nd_item<3>) {
    if constexpr (HasLocalMemory) Function(args..., sycl::detail::make<char *>());
    else Function(args...);
  });
}
template <auto Function, class Properties, bool HasLocalMemory, class... Args>
sycl::event launch(launch_policy<Properties, HasLocalMemory> policy, Args... args) {
  return launch<Function>(policy, get_default_queue(), args...);
}
} // namespace experimental

} // namespace syclcompat

#endif
