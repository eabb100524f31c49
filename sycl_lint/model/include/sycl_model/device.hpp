// Errors, selectors, and the platform, device, context and event classes.
#ifndef _SYCL_MODEL_DEVICE_HPP
#define _SYCL_MODEL_DEVICE_HPP

namespace sycl::inline _V1 {

enum class errc : unsigned {
  success,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
};
std::error_code make_error_code(errc) noexcept;
const std::error_category &sycl_category() noexcept;

} // namespace sycl

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl::inline _V1 {

class exception : public virtual std::exception {
public:
  exception();
  exception(std::error_code);
  exception(std::error_code, const std::string &);
  exception(int, const std::error_category &);
  exception(int, const std::error_category &, const std::string &);
  exception(context, std::error_code);
  exception(context, std::error_code, const std::string &);
  exception(context, int, const std::error_category &);
  exception(context, int, const std::error_category &, const std::string &);
  const std::error_code &code() const noexcept;
  const std::error_category &category() const noexcept;
  const char *what() const noexcept override;
  bool has_context() const noexcept;
  context get_context() const;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type &;
  using const_reference = const value_type &;
  using size_type = std::size_t;
  using iterator = const std::exception_ptr *;
  using const_iterator = iterator;
  std::size_t size() const;
  iterator begin() const, end() const;
};

/// Really a std::function, which is slow to instantiate.
class async_handler {
public:
  async_handler();
  async_handler(std::nullptr_t);
  template <class F, std::enable_if_t<detail::callable<void, F &, exception_list>, int> = 0> async_handler(F handle) {
    handle(exception_list());
  }
  void operator()(exception_list) const;
  explicit operator bool() const;
};

int default_selector_v(const device &), gpu_selector_v(const device &), cpu_selector_v(const device &);
int accelerator_selector_v(const device &);

class device_selector {
public:
  virtual ~device_selector();
  virtual device select_device() const;
  virtual int operator()(const device &) const = 0;
};
#define _MODEL_SELECTOR(name) struct name : device_selector { int operator()(const device &) const override; };
_MODEL_SELECTOR(default_selector) _MODEL_SELECTOR(gpu_selector) _MODEL_SELECTOR(cpu_selector)
_MODEL_SELECTOR(accelerator_selector) _MODEL_SELECTOR(host_selector)
#undef _MODEL_SELECTOR

default_selector aspect_selector(const std::vector<aspect> &, const std::vector<aspect> &denied = {});
template <class... Aspects> default_selector aspect_selector(aspect, Aspects...);
template <aspect... Aspects> default_selector aspect_selector();

namespace ext::oneapi {
struct filter_selector : default_selector {
  filter_selector(const std::string &);
  void reset() const;
};
} // namespace ext::oneapi
namespace ext::intel {
int fpga_selector_v(const device &), fpga_emulator_selector_v(const device &);
int fpga_simulator_selector_v(const device &);
struct fpga_selector : default_selector {};
struct fpga_emulator_selector : default_selector {};
struct fpga_simulator_selector : default_selector {};
} // namespace ext::intel

namespace detail {
template <class F> using if_selector = std::enable_if_t<callable<void, F &, const device &>, int>;
}

class device : public detail::shared_handle<device> {
public:
  _MODEL_ADAPTIVECPP_DEVICE
  device();
  template <class Selector, detail::if_selector<Selector> = 0> explicit device(const Selector &) {
    detail::make<Selector &>()(*this);
  }
  static std::vector<device> get_devices(info::device_type = info::device_type::all);

  bool is_cpu() const, is_gpu() const, is_accelerator() const, is_host() const;
  bool has(aspect) const, has_extension(const std::string &) const;
  backend get_backend() const noexcept;
  platform get_platform() const;
  template <class Descriptor> typename Descriptor::return_type get_info() const;
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const;
  template <info::partition_property> std::vector<device> create_sub_devices() const;
  template <info::partition_property> std::vector<device> create_sub_devices(std::size_t) const;
  template <info::partition_property> std::vector<device> create_sub_devices(const std::vector<std::size_t> &) const;
  template <info::partition_property> std::vector<device> create_sub_devices(info::partition_affinity_domain) const;

  bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture) const;
  bool ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category) const;
  void ext_oneapi_enable_peer_access(const device &), ext_oneapi_disable_peer_access(const device &);
  bool ext_oneapi_can_build(ext::oneapi::experimental::source_language) const;
  bool ext_oneapi_can_compile(ext::oneapi::experimental::source_language) const;
  bool ext_oneapi_can_access_peer(const device &, ext::oneapi::peer_access = {});
  context ext_oneapi_get_default_context() const;
  std::size_t ext_oneapi_index_within_platform() const;
  void ext_oneapi_wait(), ext_oneapi_wait_and_throw(), ext_oneapi_throw_asynchronous();
};

class platform : public detail::shared_handle<platform> {
public:
  _MODEL_ADAPTIVECPP_HANDLE
  platform();
  template <class Selector, detail::if_selector<Selector> = 0> explicit platform(const Selector &) {
    detail::make<Selector &>()(device());
  }
  static std::vector<platform> get_platforms();

  std::vector<device> get_devices(info::device_type = info::device_type::all) const;
  bool has(aspect) const, has_extension(const std::string &) const, is_host() const;
  backend get_backend() const noexcept;
  template <class Descriptor> typename Descriptor::return_type get_info() const;
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const;
  context ext_oneapi_get_default_context() const, khr_get_default_context() const;
  std::vector<device> ext_oneapi_get_composite_devices() const;
  device ext_oneapi_device_at_index(std::size_t) const;
};

namespace ext::oneapi::experimental { class memory_pool; }

class context : public detail::shared_handle<context>, public detail::has_properties {
public:
  _MODEL_ADAPTIVECPP_HANDLE
  explicit context(const property_list & = {});
  explicit context(const async_handler &, const property_list & = {});
#define _MODEL_CONTEXT(From)                                                                                           \
  explicit context(const From &, const property_list & = {});                                                          \
  explicit context(const From &, const async_handler &, const property_list & = {});
  _MODEL_CONTEXT(device) _MODEL_CONTEXT(platform) _MODEL_CONTEXT(std::vector<device>)
#undef _MODEL_CONTEXT

  backend get_backend() const noexcept;
  platform get_platform() const;
  std::vector<device> get_devices() const;
  ext::oneapi::experimental::memory_pool ext_oneapi_get_default_memory_pool(const device &, usm::alloc) const;
  template <class Descriptor> typename Descriptor::return_type get_info() const;
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const;
};

class event : public detail::shared_handle<event> {
public:
  event();
  _MODEL_ADAPTIVECPP_HANDLE
  void wait(), wait_and_throw();
  static void wait(const std::vector<event> &), wait_and_throw(const std::vector<event> &);
  std::vector<event> get_wait_list();
  backend get_backend() const noexcept;
  template <class Descriptor> typename Descriptor::return_type get_info() const;
  template <class Descriptor> typename Descriptor::return_type get_profiling_info() const;
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const;
};

namespace ext::oneapi::experimental {
std::vector<device> get_composite_devices();
namespace this_thread {
device get_current_device();
void set_current_device(const device &);
} // namespace this_thread
} // namespace ext::oneapi::experimental

} // namespace sycl

template <> struct std::hash<sycl::device> : sycl::detail::handle_hash {};
template <> struct std::hash<sycl::platform> : sycl::detail::handle_hash {};
template <> struct std::hash<sycl::context> : sycl::detail::handle_hash {};
template <> struct std::hash<sycl::event> : sycl::detail::handle_hash {};

#endif
