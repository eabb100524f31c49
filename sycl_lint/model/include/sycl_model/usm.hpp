// Unified shared memory.
#ifndef _SYCL_MODEL_USM_HPP
#define _SYCL_MODEL_USM_HPP

namespace sycl::inline _V1 {

#define _MODEL_ALLOCATE(suffix, ...)                                                                                   \
  void *malloc##suffix(std::size_t bytes, __VA_ARGS__, const property_list & = {});                                    \
  void *aligned_alloc##suffix(std::size_t alignment, std::size_t bytes, __VA_ARGS__, const property_list & = {});      \
  template <class T> T *malloc##suffix(std::size_t count, __VA_ARGS__, const property_list & = {}) {}                  \
  template <class T>                                                                                                   \
  T *aligned_alloc##suffix(std::size_t alignment, std::size_t count, __VA_ARGS__, const property_list & = {}) {}
_MODEL_ALLOCATE(_device, const queue &)
_MODEL_ALLOCATE(_device, const device &, const context &)
_MODEL_ALLOCATE(_shared, const queue &)
_MODEL_ALLOCATE(_shared, const device &, const context &)
_MODEL_ALLOCATE(_host, const queue &)
_MODEL_ALLOCATE(_host, const context &)
_MODEL_ALLOCATE(, const queue &, usm::alloc)
_MODEL_ALLOCATE(, const device &, const context &, usm::alloc)
#undef _MODEL_ALLOCATE

void free(void *, const queue &), free(void *, const context &);
usm::alloc get_pointer_type(const void *, const context &);
device get_pointer_device(const void *, const context &);

template <class T, usm::alloc Kind, std::size_t Alignment = 0>
class usm_allocator : public detail::has_properties {
public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  template <class U> struct rebind { using other = usm_allocator<U, Kind, Alignment>; };

  usm_allocator(const queue &, const property_list & = {}) {}
  usm_allocator(const context &, const device &, const property_list & = {}) {}
  template <class U> usm_allocator(const usm_allocator<U, Kind, Alignment> &) noexcept {}
  T *allocate(std::size_t) {}
  void deallocate(T *, std::size_t) {}
  bool operator==(const usm_allocator &) const {}
  bool operator!=(const usm_allocator &) const {}
};

namespace ext::oneapi::experimental {
void prepare_for_device_copy(const void *, std::size_t, const queue &);
void prepare_for_device_copy(const void *, std::size_t, const context &);
void release_from_device_copy(const void *, const queue &), release_from_device_copy(const void *, const context &);
} // namespace ext::oneapi::experimental

} // namespace sycl

#endif
