// sycl_ext_oneapi_enqueue_functions. `Where` is a queue or a handler.
#ifndef _SYCL_MODEL_ONEAPI_ENQUEUE_HPP
#define _SYCL_MODEL_ONEAPI_ENQUEUE_HPP

namespace sycl::inline _V1::ext::oneapi::experimental {

template <class Range, class Properties = empty_properties_t> class launch_config {
public:
  launch_config(Range size, Properties = {}) {}
};

template <int Dimensions> range<Dimensions> auto_range();

template <auto *Function> struct kernel_function_s {};
template <auto *Function> inline constexpr kernel_function_s<Function> kernel_function{};

template <class Commands> void submit(const queue &, Commands &&commands) { commands(sycl::detail::make<handler &>()); }
template <class Commands> event submit_with_event(const queue &, Commands &&commands) {
  commands(sycl::detail::make<handler &>());
}
template <class... Values, class Commands> void submit(const queue &, properties<Values...>, Commands &&commands) {
  commands(sycl::detail::make<handler &>());
}
template <class... Values, class Commands>
event submit_with_event(const queue &, properties<Values...>, Commands &&commands) {
  commands(sycl::detail::make<handler &>());
}

template <class Name = sycl::detail::auto_name, class Where, class Kernel, class... Args>
void single_task(Where &&, const Kernel &kernel, Args &&...) {
  sycl::detail::launch<>(kernel);
}

// Reductions follow the kernel here. So do the arguments of a sycl::kernel, which is not called.
#define _MODEL_LAUNCH(name, Item, ...)                                                                                 \
  void name(Where &&, __VA_ARGS__ size, const Kernel &kernel, const Rest &...rest) {                                   \
    sycl::detail::launch<Item>(rest..., kernel);                                                                       \
  }
#define _MODEL_HEAD(...) template <class Name = sycl::detail::auto_name, class Where, class Kernel, __VA_ARGS__>
_MODEL_HEAD(class... Rest) _MODEL_LAUNCH(parallel_for, item<1>, range<1>)
_MODEL_HEAD(class... Rest) _MODEL_LAUNCH(parallel_for, item<2>, range<2>)
_MODEL_HEAD(class... Rest) _MODEL_LAUNCH(parallel_for, item<3>, range<3>)
_MODEL_HEAD(int D, class P, class... Rest) _MODEL_LAUNCH(parallel_for, item<D>, launch_config<range<D>, P>)
_MODEL_HEAD(int D, class... Rest) _MODEL_LAUNCH(nd_launch, nd_item<D>, nd_range<D>)
_MODEL_HEAD(int D, class P, class... Rest) _MODEL_LAUNCH(nd_launch, nd_item<D>, launch_config<nd_range<D>, P>)
#undef _MODEL_HEAD
#undef _MODEL_LAUNCH

// A free function kernel takes its arguments from the launch, and no item.
template <class Where, auto *Function, class... Args>
void single_task(Where &&, kernel_function_s<Function>, Args &&...args) {
  sycl::detail::run_kernel(*Function, args...);
}
template <class Where, int D, auto *Function, class... Args>
void nd_launch(Where &&, nd_range<D> size, const kernel_function_s<Function> &, const Args &...args) {
  sycl::detail::run_kernel(*Function, args...);
}
template <class Where, int D, class P, auto *Function, class... Args>
void nd_launch(Where &&, launch_config<nd_range<D>, P> size, const kernel_function_s<Function> &, const Args &...args) {
  sycl::detail::run_kernel(*Function, args...);
}

#define _MODEL_COMMANDS(Where)                                                                                         \
  void memcpy(Where, void *, const void *, std::size_t), memset(Where, void *, int, std::size_t);                      \
  void prefetch(Where, void *, std::size_t), mem_advise(Where, void *, std::size_t, int);                              \
  void barrier(Where), partial_barrier(Where, const std::vector<event> &);                                             \
  void execute_graph(Where, command_graph<graph_state::executable> &);                                                 \
  template <class T> void copy(Where, const T *, T *, std::size_t) {}                                                  \
  template <class T> void fill(Where, T *, const T &, std::size_t) {}
_MODEL_COMMANDS(queue)
_MODEL_COMMANDS(handler &)
#undef _MODEL_COMMANDS

event submit_profiling_tag(queue &);

template <class Where, class Task> void host_task(Where &&, Task task) {
  if constexpr (sycl::detail::callable<void, Task &>) task();
  else task(interop_handle());
}

} // namespace sycl::ext::oneapi::experimental

#endif
