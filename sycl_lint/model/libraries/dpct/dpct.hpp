// Stand-in for the helper library of code that SYCLomatic migrated from CUDA.
#ifndef _SYCL_MODEL_DPCT_DPCT_HPP
#define _SYCL_MODEL_DPCT_DPCT_HPP

#include <dpct/image.hpp>
#include <migration_model/math.hpp>
#include <migration_model/runtime.hpp>

#define DPCT_COMPATIBILITY_TEMP 900
#define DPCT_CHECK_ERROR(expression) ((expression), dpct::success)
#define __dpct_align__(n) __attribute__((aligned(n)))
#define __dpct_inline__ inline __attribute__((always_inline))
#define __dpct_noinline__ __attribute__((noinline))

template <class... Args> class dpct_kernel_name;
template <int Value> class dpct_kernel_scalar;

namespace dpct {
using namespace migration_model;

enum memcpy_direction { host_to_host, host_to_device, device_to_host, device_to_device, automatic };
enum memory_region { global, constant, local, shared };

void *dpct_malloc(std::size_t, sycl::queue & = get_default_queue());
void *dpct_malloc(std::size_t &pitch, std::size_t, std::size_t, sycl::queue & = get_default_queue());
pitched_data dpct_malloc(sycl::range<3>, sycl::queue & = get_default_queue());
void dpct_free(void *, sycl::queue & = get_default_queue());
template <class... Args> void dpct_memcpy(const Args &...) {}
template <class... Args> void dpct_memset(const Args &...) {}
template <class... Args> sycl::event async_dpct_memcpy(const Args &...) {}
template <class... Args> sycl::event async_dpct_memset(const Args &...) {}
void sync_barrier(event_ptr, queue_ptr = &get_default_queue());
void async_dpct_free(const std::vector<void *> &, const std::vector<sycl::event> &,
                     sycl::queue & = get_default_queue());
#define _MODEL_FILL(name)                                                                                              \
  template <class... Args> void dpct_##name(const Args &...) {}                                                        \
  template <class... Args> sycl::event async_dpct_##name(const Args &...) {}
_MODEL_FILL(memset_d16) _MODEL_FILL(memset_d32)
#undef _MODEL_FILL

struct device_ext : device_base {
  using device_base::device_base;
  sycl::queue &default_queue(), &get_saved_queue() const;
};
struct dev_mgr {
  static dev_mgr &instance();
  device_ext &current_device(), &get_device(unsigned) const;
  unsigned current_device_id() const, device_count();
  void select_device(unsigned);
};

#include <migration_model/own_names.inc>

template <class T, std::size_t Dimensions> using global_memory = device_memory<T, global, Dimensions>;
template <class T, std::size_t Dimensions> using constant_memory = device_memory<T, constant, Dimensions>;
template <class T, std::size_t Dimensions> using shared_memory = device_memory<T, shared, Dimensions>;

namespace experimental {
using node_ptr = sycl::ext::oneapi::experimental::node *;
using command_graph_ptr = sycl::ext::oneapi::experimental::command_graph<> *;
using command_graph_exec_ptr =
    sycl::ext::oneapi::experimental::command_graph<sycl::ext::oneapi::experimental::graph_state::executable> *;
void begin_recording(queue_ptr), end_recording(queue_ptr, command_graph_ptr *);
} // namespace experimental

} // namespace dpct

#endif
