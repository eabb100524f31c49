// Kernel objects, kernel bundles and specialization constants.
#ifndef _SYCL_MODEL_KERNEL_BUNDLE_HPP
#define _SYCL_MODEL_KERNEL_BUNDLE_HPP

namespace sycl::inline _V1 {

template <class T> class specialization_id {
public:
  using value_type = T;
  template <class... Args> explicit constexpr specialization_id(Args &&...) {}
};

namespace detail {
template <auto &Id> using constant_t = typename std::remove_reference_t<decltype(Id)>::value_type;
}

class kernel_handler {
public:
  template <auto &Id> detail::constant_t<Id> get_specialization_constant() const {}
};

class kernel_id : public detail::shared_handle<kernel_id> {
public:
  const char *get_name() const noexcept;
};

class kernel : public detail::shared_handle<kernel> {
public:
  backend get_backend() const noexcept;
  context get_context() const;
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const;
  template <class Descriptor> typename Descriptor::return_type get_info() const;
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const;
  template <class Descriptor> typename Descriptor::return_type get_info(const device &) const;
  template <class Descriptor> typename Descriptor::return_type get_info(const device &, const range<3> &) const;
  template <class Descriptor, class... Args> typename Descriptor::return_type ext_oneapi_get_info(Args...) const;
};

template <bundle_state State> class device_image {
public:
  bool has_kernel(const kernel_id &) const noexcept, has_kernel(const kernel_id &, const device &) const noexcept;
};

template <bundle_state State> class kernel_bundle : public detail::shared_handle<kernel_bundle<State>> {
public:
  using device_image_iterator = const device_image<State> *;
  device_image_iterator begin() const, end() const;
  bool empty() const noexcept;
  backend get_backend() const noexcept;
  context get_context() const noexcept;
  std::vector<device> get_devices() const noexcept;
  std::vector<kernel_id> get_kernel_ids() const;

  bool has_kernel(const kernel_id &) const noexcept, has_kernel(const kernel_id &, const device &) const noexcept;
  template <class Name> bool has_kernel() const noexcept {}
  template <class Name> bool has_kernel(const device &) const noexcept {}
  kernel get_kernel(const kernel_id &) const, ext_oneapi_get_kernel(const std::string &);
  template <class Name> kernel get_kernel() const {}
  template <auto *Function> kernel ext_oneapi_get_kernel() { (void)Function; }
  template <auto *Function> bool ext_oneapi_has_kernel() {}
  bool ext_oneapi_has_kernel(const std::string &), ext_oneapi_has_device_global(const std::string &);
  std::string ext_oneapi_get_raw_kernel_name(const std::string &);
  void *ext_oneapi_get_device_global_address(const std::string &, const device &);
  std::size_t ext_oneapi_get_device_global_size(const std::string &);

  bool contains_specialization_constants() const noexcept, native_specialization_constant() const noexcept;
  template <auto &Id> bool has_specialization_constant() const noexcept {}
  template <auto &Id> void set_specialization_constant(detail::constant_t<Id>) {}
  template <auto &Id> detail::constant_t<Id> get_specialization_constant() const {}
};

template <class Name> kernel_id get_kernel_id() {}
std::vector<kernel_id> get_kernel_ids();
bool is_compatible(const std::vector<kernel_id> &, const device &);
template <class Name> bool is_compatible(const device &) {}

#define _MODEL_LOOKUP(Result, name)                                                                                    \
  template <bundle_state State> Result name(const context &, const std::vector<device> & = {});                        \
  template <bundle_state State> Result name(const context &, const std::vector<kernel_id> &);                          \
  template <bundle_state State>                                                                                        \
  Result name(const context &, const std::vector<device> &, const std::vector<kernel_id> &);                           \
  template <class Name, bundle_state State> Result name(const context &, const std::vector<device> & = {}) {}
_MODEL_LOOKUP(kernel_bundle<State>, get_kernel_bundle)
_MODEL_LOOKUP(bool, has_kernel_bundle)
#undef _MODEL_LOOKUP

#define _MODEL_STEP(name, To, ...)                                                                                     \
  kernel_bundle<bundle_state::To> name(const __VA_ARGS__ &, const property_list & = {});                               \
  kernel_bundle<bundle_state::To> name(const __VA_ARGS__ &, const std::vector<device> &, const property_list & = {});
_MODEL_STEP(compile, object, kernel_bundle<bundle_state::input>)
_MODEL_STEP(build, executable, kernel_bundle<bundle_state::input>)
_MODEL_STEP(link, executable, kernel_bundle<bundle_state::object>)
_MODEL_STEP(link, executable, std::vector<kernel_bundle<bundle_state::object>>)
#undef _MODEL_STEP
template <bundle_state State> kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &);

namespace ext::oneapi {
template <class Name, class Descriptor, class... Args> typename Descriptor::return_type get_kernel_info(Args...) {}
namespace experimental {
template <auto *Function> kernel_id get_kernel_id() { (void)Function; }
template <auto *Function, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context &, const std::vector<device> & = {}) {}
template <auto *Function, bundle_state State>
bool has_kernel_bundle(const context &, const std::vector<device> & = {}) {}
template <auto *Function> bool is_compatible(const device &) {}
template <auto *Function, class Descriptor, class... Args> typename Descriptor::return_type get_kernel_info(Args...) {}

#define _MODEL_OPTION(name)                                                                                            \
  struct name {                                                                                                        \
    using key_t = name;                                                                                                \
    template <class... Args> name(Args &&...) {}                                                                       \
    template <class... Args> void add(Args &&...) {}                                                                   \
  };                                                                                                                   \
  using name##_key = name;
_MODEL_OPTION(build_options) _MODEL_OPTION(save_log) _MODEL_OPTION(include_files) _MODEL_OPTION(registered_names)
#undef _MODEL_OPTION
template <class Source, class... Rest>
kernel_bundle<bundle_state::ext_oneapi_source> create_kernel_bundle_from_source(const context &, source_language,
                                                                                const Source &, Rest...);
template <class... Rest>
kernel_bundle<bundle_state::executable> build(kernel_bundle<bundle_state::ext_oneapi_source> &, Rest...);

struct raw_kernel_arg {
  raw_kernel_arg(const void *, std::size_t);
};
} // namespace experimental
} // namespace ext::oneapi

} // namespace sycl

template <> struct std::hash<sycl::kernel> : sycl::detail::handle_hash {};
template <> struct std::hash<sycl::kernel_id> : sycl::detail::handle_hash {};

#endif
