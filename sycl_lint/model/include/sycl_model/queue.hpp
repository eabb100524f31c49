// The handler and the queue.
#ifndef _SYCL_MODEL_QUEUE_HPP
#define _SYCL_MODEL_QUEUE_HPP

namespace sycl::inline _V1 {

namespace ext::oneapi::experimental {
enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };
template <graph_state State = graph_state::modifiable> class command_graph;
} // namespace ext::oneapi::experimental

template <backend Backend, class Object> struct backend_native;
template <backend Backend, class Object> using backend_return_t = typename backend_native<Backend, Object>::type;

class interop_handle {
public:
  backend get_backend() const noexcept;
  template <backend Backend = backend::opencl> backend_return_t<Backend, queue> get_native_queue() const;
  template <backend Backend = backend::opencl> backend_return_t<Backend, device> get_native_device() const;
  template <backend Backend = backend::opencl> backend_return_t<Backend, context> get_native_context() const;
  template <backend Backend = backend::opencl, class Accessor>
  backend_return_t<Backend, buffer<char>> get_native_mem(const Accessor &) const {}
  bool ext_codeplay_has_graph() const noexcept;
  template <backend Backend = backend::opencl> void *ext_codeplay_get_native_graph() const;
};

// One overload for each rank, so that a number or a braced list converts to a range. The variable arguments are the
// extra parameters, if any, that come before the kernel's own.
#define _MODEL_PARALLEL_FOR(Result, Dimensions, ...)                                                                   \
  template <class Name = detail::auto_name, class... Rest>                                                             \
  Result parallel_for(range<Dimensions> size, ##__VA_ARGS__, const Rest &...rest) {                                    \
    detail::launch<item<Dimensions>>(rest...);                                                                         \
  }
#define _MODEL_LAUNCHES(Result, ...)                                                                                   \
  _MODEL_PARALLEL_FOR(Result, 1, ##__VA_ARGS__)                                                                        \
  _MODEL_PARALLEL_FOR(Result, 2, ##__VA_ARGS__)                                                                        \
  _MODEL_PARALLEL_FOR(Result, 3, ##__VA_ARGS__)                                                                        \
  template <class Name = detail::auto_name, int Dimensions, class... Rest>                                             \
  Result parallel_for(nd_range<Dimensions> size, ##__VA_ARGS__, const Rest &...rest) {                                 \
    detail::launch<nd_item<Dimensions>>(rest...);                                                                      \
  }

class handler {
public:
  handler(const handler &) = delete;
  _MODEL_ADAPTIVECPP_HANDLER

  _MODEL_LAUNCHES(void)
  template <class Name = detail::auto_name, class... Rest> void single_task(const Rest &...rest) {
    detail::launch<>(rest...);
  }
  template <class Name = detail::auto_name, int Dimensions, class Kernel>
  void parallel_for_work_group(range<Dimensions> groups, const Kernel &kernel) {
    detail::launch<group<Dimensions>>(kernel);
  }
  template <class Name = detail::auto_name, int Dimensions, class... Rest>
  void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> size, const Rest &...rest) {
    detail::launch<group<Dimensions>>(rest...);
  }

  template <class Task> void host_task(Task task) {
    if constexpr (detail::callable<void, Task &>) task();
    else task(interop_handle());
  }
  template <class Task> void ext_codeplay_enqueue_native_command(Task task) { task(interop_handle()); }

  void depends_on(event), depends_on(const std::vector<event> &);
  template <class Accessor> void require(const Accessor &) {}
  template <class T> void set_arg(int, T &&) {}
  template <class... T> void set_args(T &&...) {}
  void use_kernel_bundle(const kernel_bundle<bundle_state::executable> &);
  template <auto &Id> void set_specialization_constant(detail::constant_t<Id>) {}
  template <auto &Id> detail::constant_t<Id> get_specialization_constant() const {}

  void memcpy(void *, const void *, std::size_t), memset(void *, int, std::size_t);
  void prefetch(const void *, std::size_t), mem_advise(const void *, std::size_t, int);
  template <class T> void copy(const T *, T *, std::size_t) {}
  template <class From, class To> void copy(const From &, const To &) {}
  template <class T> void fill(void *, const T &, std::size_t) {}
  template <class Accessor> void fill(const Accessor &, const typename Accessor::value_type &) {}
  template <class Accessor> void update_host(const Accessor &) {}

  void ext_oneapi_barrier(), ext_oneapi_barrier(const std::vector<event> &);
  void ext_oneapi_graph(ext::oneapi::experimental::command_graph<ext::oneapi::experimental::graph_state::executable>);
  void ext_oneapi_memcpy2d(void *, std::size_t, const void *, std::size_t, std::size_t, std::size_t);
  void ext_oneapi_memset2d(void *, std::size_t, int, std::size_t, std::size_t);
  template <class... Args> void ext_oneapi_copy2d(const Args &...) {}
  template <class... Args> void ext_oneapi_fill2d(const Args &...) {}
  template <class... Args> void ext_oneapi_copy(const Args &...) {}
  template <class... Args> void ext_oneapi_signal_external_semaphore(const Args &...) {}
  template <class... Args> void ext_oneapi_wait_external_semaphore(const Args &...) {}
};

class queue : public detail::shared_handle<queue>, public detail::has_properties {
  using events = std::vector<event>;

public:
  explicit queue(const property_list & = {});
  explicit queue(const async_handler &, const property_list & = {});
  explicit queue(const device &, const property_list & = {});
  explicit queue(const device &, const async_handler &, const property_list & = {});
  queue(const context &, const device &, const property_list & = {});
  queue(const context &, const device &, const async_handler &, const property_list & = {});
#define _MODEL_SELECTING(...)                                                                                          \
  template <class Selector, detail::if_selector<Selector> = 0> queue(__VA_ARGS__, const property_list & = {}) {        \
    detail::make<Selector &>()(device());                                                                              \
  }
  _MODEL_SELECTING(const Selector &)
  _MODEL_SELECTING(const Selector &, const async_handler &)
  _MODEL_SELECTING(const context &, const Selector &)
  _MODEL_SELECTING(const context &, const Selector &, const async_handler &)
#undef _MODEL_SELECTING

  _MODEL_ADAPTIVECPP_QUEUE
  backend get_backend() const noexcept;
  context get_context() const;
  device get_device() const;
  bool is_in_order() const, is_host() const, ext_oneapi_empty() const, khr_empty() const;
  template <class Descriptor> typename Descriptor::return_type get_info() const;
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const;
  void wait(), wait_and_throw(), throw_asynchronous(), ext_oneapi_prod(), khr_flush() const;

  template <class Commands> event submit(Commands commands) { commands(detail::make<handler &>()); }
  template <class Commands> event submit(Commands commands, const queue &) { commands(detail::make<handler &>()); }

  // The overloads that name `events` are for a braced list of dependencies, which a template cannot deduce.
  _MODEL_LAUNCHES(event)
  _MODEL_LAUNCHES(event, const events &)
  template <class Name = detail::auto_name, class... Rest> event single_task(const Rest &...rest) {
    detail::launch<>(rest...);
  }
  template <class Name = detail::auto_name, class... Rest> event single_task(const events &, const Rest &...rest) {
    detail::launch<>(rest...);
  }

#define _MODEL_COMMAND(head, ...)                                                                                      \
  head(__VA_ARGS__) {}                                                                                                 \
  head(__VA_ARGS__, event) {}                                                                                          \
  head(__VA_ARGS__, const events &) {}
  _MODEL_COMMAND(event memcpy, void *, const void *, std::size_t)
  _MODEL_COMMAND(event memset, void *, int, std::size_t)
  _MODEL_COMMAND(event prefetch, const void *, std::size_t)
  _MODEL_COMMAND(event mem_advise, const void *, std::size_t, int)
  _MODEL_COMMAND(template <class T> event copy, const T *, T *, std::size_t)
  _MODEL_COMMAND(template <class T> event fill, void *, const T &, std::size_t)
  _MODEL_COMMAND(event ext_oneapi_memcpy2d, void *, std::size_t, const void *, std::size_t, std::size_t, std::size_t)
  _MODEL_COMMAND(event ext_oneapi_memset2d, void *, std::size_t, int, std::size_t, std::size_t)
  _MODEL_COMMAND(template <class Graph> event ext_oneapi_graph, const Graph &)
#undef _MODEL_COMMAND

  // For accessors and device_global variables.
  template <class From, class To, class... Rest, std::enable_if_t<__is_class(From) || __is_class(To), int> = 0>
  event copy(const From &, const To &, const Rest &...) {}
  template <class To, class From, class... Rest, class = typename To::element_type, class = typename To::global_tag>
  event memcpy(To &, const From &, const Rest &...) {}
  template <class From, class... Rest, class = typename From::global_tag>
  event memcpy(void *, const From &, const Rest &...) {}
  template <class Accessor> event fill(const Accessor &, const typename Accessor::value_type &) {}
  template <class Accessor> event update_host(const Accessor &) {}

  event ext_oneapi_submit_barrier(), ext_oneapi_submit_barrier(const events &);
  std::optional<event> ext_oneapi_get_last_event() const;
  void ext_oneapi_set_external_event(const event &);
  ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;
  ext::oneapi::experimental::command_graph<> ext_oneapi_get_graph() const;
  template <class... Args> event ext_oneapi_copy2d(const Args &...) {}
  template <class... Args> event ext_oneapi_fill2d(const Args &...) {}
  template <class... Args> event ext_oneapi_copy(const Args &...) {}
  template <class... Args> event ext_oneapi_signal_external_semaphore(const Args &...) {}
  template <class... Args> event ext_oneapi_wait_external_semaphore(const Args &...) {}
};

#undef _MODEL_LAUNCHES
#undef _MODEL_PARALLEL_FOR

} // namespace sycl

template <> struct std::hash<sycl::queue> : sycl::detail::handle_hash {};

#endif
