// Scoped parallelism. Its kernels are read for what they use, and not run.
#ifndef _SYCL_MODEL_ADAPTIVECPP_SCOPED_PARALLELISM_HPP
#define _SYCL_MODEL_ADAPTIVECPP_SCOPED_PARALLELISM_HPP

namespace sycl::inline _V1 {

template <int Dimensions> struct s_item {
  id<Dimensions> get_global_id() const, get_innermost_local_id() const;
  range<Dimensions> get_global_range() const, get_innermost_local_range() const;
  std::size_t get_global_id(int) const, get_global_range(int) const, get_global_linear_id() const;
  std::size_t get_innermost_local_id(int) const, get_innermost_local_range(int) const;
  std::size_t get_innermost_local_linear_id() const;
  template <class Group> id<Dimensions> get_local_id(const Group &) const {}
  template <class Group> std::size_t get_local_id(const Group &, int) const {}
  template <class Group> std::size_t get_local_linear_id(const Group &) const {}
  template <class Group> range<Dimensions> get_local_range(const Group &) const {}
  template <class Group> std::size_t get_local_range(const Group &, int) const {}
};

template <int Dimensions> class sp_group : public group<Dimensions> {
public:
  id<Dimensions> get_logical_local_id(const s_item<Dimensions> &) const, get_physical_local_id() const;
  range<Dimensions> get_logical_local_range() const, get_physical_local_range() const;
  std::size_t get_logical_local_id(const s_item<Dimensions> &, int) const, get_physical_local_id(int) const;
  std::size_t get_logical_local_range(int) const, get_physical_local_range(int) const;
  std::size_t get_logical_local_linear_id(const s_item<Dimensions> &) const, get_physical_local_linear_id() const;
  std::size_t get_logical_local_linear_range() const, get_physical_local_linear_range() const;
};

#define _MODEL_SCOPE(name, ...)                                                                                        \
  template <int Dimensions, class Work> void name(const sp_group<Dimensions> &group, Work &&work) { work(__VA_ARGS__); } \
  template <int Dimensions, class Work> void name##_and_wait(const sp_group<Dimensions> &group, Work &&work) {         \
    work(__VA_ARGS__);                                                                                                 \
  }
_MODEL_SCOPE(distribute_items, s_item<Dimensions>())
_MODEL_SCOPE(distribute_groups, group)
_MODEL_SCOPE(single_item)
#undef _MODEL_SCOPE

template <class T> struct s_private_memory {
  template <int Dimensions> T &operator()(const s_item<Dimensions> &) const {}
};
namespace detail {
template <class Given> struct memory_request {};
template <class... Given> struct environment {
  template <class Work> static void enter(Work &work) { work(make<Given &>()...); }
  template <class Next, class First, class... Rest> static void enter(memory_request<Next> &, First &first, Rest &...rest) {
    environment<Given..., Next>::enter(first, rest...);
  }
};
} // namespace detail
template <class T, class... Initial> detail::memory_request<T> require_local_mem(const Initial &...) {}
template <class T, class... Initial> detail::memory_request<s_private_memory<T>> require_private_mem(const Initial &...) {}
template <class Group, class... Rest> void memory_environment(const Group &, Rest... rest) {
  detail::environment<>::enter(rest...);
}
template <class T, class Group, class Work> void local_memory_environment(const Group &, Work &&work) {
  work(detail::make<T &>());
}
template <class T, class Group, class Work> void private_memory_environment(const Group &, Work &&work) {
  work(detail::make<s_private_memory<T> &>());
}

} // namespace sycl

#endif
