// The members that AdaptiveCpp adds to SYCL's classes. The rest of its extensions are in adaptivecpp.hpp.
#ifndef _SYCL_MODEL_ADAPTIVECPP_MEMBERS_HPP
#define _SYCL_MODEL_ADAPTIVECPP_MEMBERS_HPP

namespace sycl::inline _V1 {
template <int Dimensions> class sp_group;
namespace buffer_allocation {
template <class T> struct descriptor;
}
} // namespace sycl

#define _MODEL_ADAPTIVECPP_HANDLE std::size_t AdaptiveCpp_hash_code() const, hipSYCL_hash_code() const;

#define _MODEL_ADAPTIVECPP_DEVICE                                                                                      \
  _MODEL_ADAPTIVECPP_HANDLE                                                                                            \
  bool AdaptiveCpp_has_compiled_kernels() const, hipSYCL_has_compiled_kernels() const;

#define _MODEL_ADAPTIVECPP_CUSTOM(Result, name)                                                                        \
  template <class Task, class... Events> Result name(Task task, const Events &...) {                                   \
    task(detail::make<interop_handle &>());                                                                            \
  }
#define _MODEL_ADAPTIVECPP_COMMANDS(Result)                                                                            \
  _MODEL_ADAPTIVECPP_CUSTOM(Result, AdaptiveCpp_enqueue_custom_operation)                                              \
  _MODEL_ADAPTIVECPP_CUSTOM(Result, hipSYCL_enqueue_custom_operation)                                                  \
  template <class... Events> Result prefetch_host(const void *, std::size_t, const Events &...) {}                     \
  template <class Name = detail::auto_name, int Dimensions, class... Rest>                                             \
  Result parallel(range<Dimensions> groups, range<Dimensions> size, const Rest &...rest) {                             \
    detail::launch<sp_group<Dimensions>>(rest...);                                                                     \
  }

#define _MODEL_ADAPTIVECPP_HANDLER                                                                                     \
  _MODEL_ADAPTIVECPP_COMMANDS(void)                                                                                    \
  template <class Accessor> void update(const Accessor &) {}

#define _MODEL_ADAPTIVECPP_QUEUE                                                                                       \
  _MODEL_ADAPTIVECPP_HANDLE                                                                                            \
  _MODEL_ADAPTIVECPP_COMMANDS(event)                                                                                   \
  explicit queue(const std::vector<device> &, const property_list & = {});                                             \
  std::vector<event> get_wait_list();                                                                                  \
  std::vector<device> get_devices() const;                                                                             \
  template <class Commands> event submit(const property_list &, Commands commands) {                                   \
    commands(detail::make<handler &>());                                                                               \
  }

#define _MODEL_ADAPTIVECPP_BUFFER                                                                                      \
  _MODEL_ADAPTIVECPP_HANDLE                                                                                            \
  buffer(std::initializer_list<buffer_allocation::descriptor<T>>, const extent &, const property_list & = {}) {}       \
  T *get_pointer(const device &) const {}                                                                              \
  bool has_allocation(const device &) const {}                                                                         \
  buffer_allocation::descriptor<T> get_allocation(const device &) const {}                                             \
  buffer_allocation::descriptor<T> get_allocation(const T *) const {}                                                  \
  template <class Visit> void for_each_allocation(Visit visit) const {                                                 \
    visit(detail::make<buffer_allocation::descriptor<T> &>());                                                         \
  }                                                                                                                    \
  template <class Which> void own_allocation(const Which &) {}                                                         \
  template <class Which> void disown_allocation(const Which &) {}

#endif
