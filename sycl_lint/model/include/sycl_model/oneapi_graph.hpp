// sycl_ext_oneapi_graph.
#ifndef _SYCL_MODEL_ONEAPI_GRAPH_HPP
#define _SYCL_MODEL_ONEAPI_GRAPH_HPP

namespace sycl::inline _V1::ext::oneapi::experimental {

enum class node_type {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  ext_oneapi_barrier,
  host_task,
  native_command,
  async_malloc,
  async_free,
};

class node : public sycl::detail::shared_handle<node> {
public:
  node_type get_type() const;
  std::vector<node> get_predecessors() const, get_successors() const;
  static node get_node_from_event(event);
  template <int Dimensions> void update_nd_range(nd_range<Dimensions>);
  template <int Dimensions> void update_range(range<Dimensions>);
};

namespace property {
namespace graph {
struct no_cycle_check : sycl::detail::runtime_property {};
struct assume_buffer_outlives_graph : sycl::detail::runtime_property {};
struct updatable : sycl::detail::runtime_property {};
struct enable_profiling : sycl::detail::runtime_property {};
} // namespace graph
namespace node {
struct depends_on : sycl::detail::runtime_property {
  template <class... Nodes> depends_on(Nodes...);
};
struct depends_on_all_leaves : sycl::detail::runtime_property {};
} // namespace node
} // namespace property

template <graph_state State> class command_graph : public sycl::detail::shared_handle<command_graph<State>> {
public:
  command_graph(const queue &, const property_list & = {});
  command_graph(const device &, const property_list & = {});
  command_graph(const context &, const device &, const property_list & = {});

  node add(const property_list & = {});
  template <class Commands, std::enable_if_t<!__is_convertible(Commands, property_list), int> = 0>
  node add(Commands commands, const property_list & = {}) {
    commands(sycl::detail::make<handler &>());
  }
  void make_edge(node &, node &);
  void begin_recording(queue &, const property_list & = {});
  void begin_recording(const std::vector<queue> &, const property_list & = {});
  void end_recording(), end_recording(queue &), end_recording(const std::vector<queue> &);
  command_graph<graph_state::executable> finalize(const property_list & = {}) const;
  void update(const command_graph<> &), update(const node &), update(const std::vector<node> &);
  void print_graph(std::string, bool verbose = false) const;
  std::vector<node> get_nodes() const, get_root_nodes() const;
  std::size_t get_required_mem_size() const;
  bool empty() const;
};

template <class T> class dynamic_parameter {
public:
  dynamic_parameter(const T &) {}
  dynamic_parameter(command_graph<>, const T &) {}
  void update(const T &) {}
};

} // namespace sycl::ext::oneapi::experimental

#endif
