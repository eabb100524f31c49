// Enumerations, forward declarations and small traits that every other part uses.
#ifndef _SYCL_MODEL_CORE_HPP
#define _SYCL_MODEL_CORE_HPP

// DPC++ has this inline namespace, and libraries name it in their forward declarations of queue and event.
namespace sycl::inline _V1 {

enum class backend : char {
  host = 0,
  opencl = 1,
  ext_oneapi_level_zero = 2,
  ext_oneapi_cuda = 3,
  all = 4,
  ext_oneapi_hip = 6,
  ext_oneapi_native_cpu = 7,
  ext_oneapi_offload = 8,
  // AdaptiveCpp's names. They come last, since the front end calls a value by its first name.
  omp = 9,
  cuda = ext_oneapi_cuda,
  hip = ext_oneapi_hip,
  level_zero = ext_oneapi_level_zero,
  ocl = opencl,
};
std::ostream &operator<<(std::ostream &, backend);

namespace access {
enum class mode { read = 1024, write, read_write, discard_write, discard_read_write, atomic };
enum class target {
  device = 2014,
  global_buffer = device,
  constant_buffer,
  local,
  image,
  host_buffer,
  host_image,
  image_array,
  host_task,
};
enum class placeholder { false_t, true_t };
enum class decorated { no, yes, legacy };
enum class fence_space { local_space, global_space, global_and_local };
enum class address_space {
  private_space,
  global_space,
  constant_space,
  local_space,
  ext_intel_global_device_space,
  ext_intel_global_host_space,
  generic_space,
};
} // namespace access
using access_mode = access::mode;
using access::target;

enum class memory_order { relaxed, acquire, __consume_unsupported, release, acq_rel, seq_cst };
inline constexpr auto memory_order_relaxed = memory_order::relaxed, memory_order_acquire = memory_order::acquire,
                      memory_order_release = memory_order::release, memory_order_acq_rel = memory_order::acq_rel,
                      memory_order_seq_cst = memory_order::seq_cst;
enum class memory_scope { work_item, sub_group, work_group, device, system };
inline constexpr auto memory_scope_work_item = memory_scope::work_item,
                      memory_scope_sub_group = memory_scope::sub_group,
                      memory_scope_work_group = memory_scope::work_group, memory_scope_device = memory_scope::device,
                      memory_scope_system = memory_scope::system;
enum class bundle_state : char { input, object, executable, ext_oneapi_source };
enum class rounding_mode { automatic, rte, rtz, rtp, rtn };
namespace usm {
enum class alloc { host, device, shared, unknown };
}
namespace ext::oneapi::experimental {
enum class source_language { opencl, spirv, sycl };
}
namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
}

using byte = std::uint8_t;
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

// As in DPC++, half has a namespace of its own: argument-dependent lookup must not find sycl::sqrt or sycl::bit_cast.
namespace detail::half_impl {
class half;
}
using detail::half_impl::half;

class context;
class device;
class event;
class handler;
class kernel;
class kernel_id;
class platform;
class queue;
struct sub_group;
template <int Dimensions = 1> class range;
template <int Dimensions = 1> class id;
template <int Dimensions = 1, bool WithOffset = true> class item;
template <int Dimensions = 1> class nd_item;
template <int Dimensions = 1> class h_item;
template <int Dimensions = 1> class group;
template <class T, int N> class vec;
template <class T, std::size_t N> class marray;
template <bundle_state State> class kernel_bundle;
template <class T, int Dimensions = 1,
          access_mode Mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write,
          target Target = target::device, access::placeholder = access::placeholder::false_t, class Properties = void>
class accessor;
template <class T, int Dimensions = 1> class local_accessor;

namespace detail {
// Classes that become part of a user's types live here. Were they in `detail`, argument-dependent lookup would offer
// run_kernel and its like to a user's own call such as `run_kernel(queue)`.
namespace base {
class auto_name;

/// The base of runtime objects with reference semantics, which compare and hash by identity.
template <class Self> class shared_handle {
  void *handle[2] = {};

public:
  bool operator==(const shared_handle &) const {}
  bool operator!=(const shared_handle &) const {}
  template <class Other> bool ext_oneapi_owner_before(const Other &) const noexcept {}
};

struct runtime_property {};
struct has_properties {
  template <class Property> bool has_property() const noexcept;
  template <class Property> Property get_property() const;
};
struct group_tag {};
} // namespace base
using namespace base;

/// A value of any type, for handing to a user's callable.
template <class T> T make() {}

/// Keeps a parameter out of template argument deduction.
template <class T> struct identity { using type = T; };
template <class T> using identity_t = typename identity<T>::type;

/// T where the condition holds, and elsewhere a type that takes part in no conversion. Cheaper than a template member.
struct unavailable { unavailable() = delete; };
template <bool Condition, class T> using only_if = std::conditional_t<Condition, T, unavailable>;

template <class T> using if_integer = std::enable_if_t<__is_integral(T) || __is_enum(T), int>;

template <class Void, class F, class... Args> inline constexpr bool callable = false;
template <class F, class... Args>
inline constexpr bool callable<decltype(void(std::declval<F>()(std::declval<Args>()...))), F, Args...> = true;

struct handle_hash {
  template <class T> std::size_t operator()(const T &) const {}
};

// Implementation details that programs are known to use.
template <class T> using remove_cvref_t = std::remove_cv_t<std::remove_reference_t<T>>;
template <class T> struct is_group : std::false_type {};
template <class T> struct is_sub_group : std::false_type {};
namespace spirv {
template <class Group> struct group_scope;
}
struct code_location {
  static constexpr code_location current() { return {}; }
};
} // namespace detail

template <class T> struct is_device_copyable : std::bool_constant<__is_trivially_copyable(T)> {};
template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;
template <class T> struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class T> struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};
template <class T, std::size_t N> struct is_device_copyable<std::array<T, N>> : is_device_copyable<T> {};
template <class... T> struct is_device_copyable<std::tuple<T...>> : std::conjunction<is_device_copyable<T>...> {};
template <class... T> struct is_device_copyable<std::variant<T...>> : is_device_copyable<std::tuple<T...>> {};
template <class A, class B> struct is_device_copyable<std::pair<A, B>> : is_device_copyable<std::tuple<A, B>> {};

template <class To, class From> constexpr To bit_cast(const From &from) noexcept {
  return __builtin_bit_cast(To, from);
}

inline constexpr std::size_t dynamic_extent = SIZE_MAX;

template <class T, std::size_t Extent = dynamic_extent> class span {
  T *start = nullptr;
  std::size_t length = 0;

public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using pointer = T *;
  using const_pointer = const T *;
  using reference = T &;
  using iterator = T *;
  using const_reference = const T &;
  using difference_type = std::ptrdiff_t;
  using reverse_iterator = std::reverse_iterator<iterator>;
  static constexpr std::size_t extent = Extent;

  constexpr span() = default;
  constexpr span(T *data, std::size_t count) : start(data), length(count) {}
  template <class End> constexpr span(T *first, End *last) : start(first), length(last - first) {}
  template <class Container, class = decltype(std::data(std::declval<Container &>()))>
  constexpr span(Container &&from) : start(std::data(from)), length(std::size(from)) {}

  constexpr T *data() const { return start; }
  constexpr T *begin() const { return start; }
  constexpr T *end() const { return start + length; }
  constexpr std::size_t size() const { return length; }
  constexpr std::size_t size_bytes() const { return length * sizeof(T); }
  constexpr bool empty() const { return length == 0; }
  constexpr T &operator[](std::size_t index) const { return start[index]; }
  T &front() const {}
  T &back() const {}
  reverse_iterator rbegin() const {}
  reverse_iterator rend() const {}
  template <std::size_t Count> span<T, Count> first() const {}
  template <std::size_t Count> span<T, Count> last() const {}
  template <std::size_t Offset, std::size_t Count = dynamic_extent> span<T, Count> subspan() const {}
  span<T> first(std::size_t) const {}
  span<T> last(std::size_t) const {}
  span<T> subspan(std::size_t, std::size_t = dynamic_extent) const {}
};
template <class T, std::size_t N> span(T (&)[N]) -> span<T, N>;
template <class T, std::size_t N> span(std::array<T, N> &) -> span<T, N>;
template <class Container>
span(Container &) -> span<std::remove_pointer_t<decltype(std::declval<Container &>().data())>>;
template <class T, std::size_t N> span<const std::byte> as_bytes(span<T, N>) {}
template <class T, std::size_t N> span<std::byte> as_writable_bytes(span<T, N>) {}

} // namespace sycl

#endif
