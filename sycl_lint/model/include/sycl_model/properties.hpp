// Run-time properties (property_list) and compile-time ones (sycl_ext_oneapi_properties).
#ifndef _SYCL_MODEL_PROPERTIES_HPP
#define _SYCL_MODEL_PROPERTIES_HPP

namespace sycl::inline _V1 {

namespace detail {
template <class... T> using if_properties = std::enable_if_t<(__is_base_of(runtime_property, T) && ...), int>;
}

class property_list : public detail::has_properties {
public:
  property_list();
  template <class... Properties, detail::if_properties<Properties...> = 0> property_list(Properties...);
};
template <class T> struct is_property : std::is_base_of<detail::runtime_property, T> {};
template <class T> inline constexpr bool is_property_v = is_property<T>::value;
template <class T, class Object> struct is_property_of : is_property<T> {};
template <class T, class Object> inline constexpr bool is_property_of_v = is_property<T>::value;

#define _MODEL_FLAG(name) struct name : sycl::detail::runtime_property {};
#define _MODEL_SETTING(name, Value, getter)                                                                            \
  struct name : sycl::detail::runtime_property { name(Value); getter() const; };
namespace property {
_MODEL_FLAG(no_init)
using noinit = no_init;
namespace queue { _MODEL_FLAG(in_order) _MODEL_FLAG(enable_profiling) }
namespace reduction { _MODEL_FLAG(initialize_to_identity) }
namespace buffer {
_MODEL_FLAG(use_host_ptr)
_MODEL_SETTING(use_mutex, std::mutex &, std::mutex *get_mutex_ptr)
_MODEL_SETTING(context_bound, sycl::context, sycl::context get_context)
_MODEL_SETTING(mem_channel, std::uint32_t, std::uint32_t get_channel)
} // namespace buffer
namespace image { using buffer::use_host_ptr, buffer::use_mutex, buffer::context_bound; }
} // namespace property
inline constexpr property::no_init no_init{}, noinit{};

namespace ext::oneapi::property {
namespace queue {
_MODEL_FLAG(discard_events) _MODEL_FLAG(priority_low) _MODEL_FLAG(priority_normal) _MODEL_FLAG(priority_high)
} // namespace queue
namespace buffer { _MODEL_FLAG(use_pinned_host_memory) }
namespace usm { _MODEL_FLAG(device_read_only) }
} // namespace ext::oneapi::property
namespace ext::oneapi::cuda::property::queue { _MODEL_FLAG(use_default_stream) }
namespace property::queue::cuda { using ext::oneapi::cuda::property::queue::use_default_stream; }
namespace ext::intel::property::queue {
_MODEL_FLAG(immediate_command_list) _MODEL_FLAG(no_immediate_command_list)
_MODEL_SETTING(compute_index, int, int get_index)
} // namespace ext::intel::property::queue
namespace ext::oneapi {
namespace property {
#define _MODEL_SWITCH(name)                                                                                            \
  struct name {                                                                                                        \
    template <bool On = true> struct instance : sycl::detail::runtime_property {                                       \
      template <bool Other> constexpr bool operator==(instance<Other>) const { return On == Other; }                   \
      template <bool Other> constexpr bool operator!=(instance<Other>) const { return On != Other; }                   \
    };                                                                                                                 \
  };
_MODEL_SWITCH(no_alias) _MODEL_SWITCH(no_offset)
#undef _MODEL_SWITCH
} // namespace property
inline constexpr property::no_alias::instance<> no_alias{};
inline constexpr property::no_offset::instance<> no_offset{};
template <class... Properties> struct accessor_property_list : property_list {
  accessor_property_list(Properties...) {}
};
} // namespace ext::oneapi
#undef _MODEL_SETTING
#undef _MODEL_FLAG

namespace ext::oneapi::experimental {

struct properties_tag {};

template <class... Values> class properties {
public:
  constexpr properties(Values...) {}
  template <class = void> constexpr properties() {}
  template <class Key> static constexpr bool has_property() { return (__is_same(typename Values::key_t, Key) || ...); }
  template <class Key> static constexpr auto get_property() { return find<Key, Values...>(); }

private:
  template <class Key, class First, class... Rest> static constexpr auto find() {
    if constexpr (__is_same(typename First::key_t, Key)) return First{};
    else return find<Key, Rest...>();
  }
};
template <class... Values> properties(Values...) -> properties<Values...>;
using empty_properties_t = properties<>;
template <class T> struct is_property_list : std::false_type {};
template <class... Values> struct is_property_list<properties<Values...>> : std::true_type {};
template <class T> inline constexpr bool is_property_list_v = is_property_list<T>::value;

template <class T, class = void> struct is_property_value : std::false_type {};
template <class T> struct is_property_value<T, std::void_t<typename T::key_t>> : std::true_type {};
template <class T> inline constexpr bool is_property_value_v = is_property_value<T>::value;

// Members, since a free template would be tried for every comparison after a using-directive.
#define _MODEL_COMPARED(Self)                                                                                          \
  template <class Other, class = typename Other::key_t> constexpr bool operator==(const Other &) const {               \
    return __is_same(Self, Other);                                                                                     \
  }                                                                                                                    \
  template <class Other, class = typename Other::key_t> constexpr bool operator!=(const Other &) const {               \
    return !__is_same(Self, Other);                                                                                    \
  }
#define _MODEL_COMPARED_BY(Self, member)                                                                               \
  constexpr bool operator==(const Self &other) const { return member == other.member; }                                \
  constexpr bool operator!=(const Self &other) const { return member != other.member; }

// A property `p` is a variable of type `p_value`, and has the key `p_key`.
#define _MODEL_FLAG(name)                                                                                              \
  struct name##_value { using key_t = struct name##_key; _MODEL_COMPARED(name##_value) };                              \
  struct name##_key { using value_t = name##_value; };                                                                 \
  inline constexpr name##_value name{};
#define _MODEL_ONE(name, T)                                                                                            \
  struct name##_key;                                                                                                   \
  template <T Value> struct name##_value {                                                                             \
    using key_t = name##_key;                                                                                          \
    static constexpr auto value = Value;                                                                               \
    _MODEL_COMPARED(name##_value)                                                                                      \
  };                                                                                                                   \
  struct name##_key { template <T Value> using value_t = name##_value<Value>; };                                       \
  template <T Value> inline constexpr name##_value<Value> name{};
#define _MODEL_MANY(name, T)                                                                                           \
  struct name##_key;                                                                                                   \
  template <T... Values> struct name##_value {                                                                         \
    using key_t = name##_key;                                                                                          \
    constexpr auto operator[](int index) const { return std::array{Values...}[index]; }                                \
    _MODEL_COMPARED(name##_value)                                                                                      \
  };                                                                                                                   \
  struct name##_key { template <T... Values> using value_t = name##_value<Values...>; };                               \
  template <T... Values> inline constexpr name##_value<Values...> name{};

_MODEL_ONE(sub_group_size, std::uint32_t)
_MODEL_MANY(work_group_size, std::size_t)
_MODEL_MANY(work_group_size_hint, std::size_t)
_MODEL_MANY(max_work_group_size, std::size_t)
_MODEL_ONE(max_linear_work_group_size, std::size_t)
_MODEL_MANY(device_has, aspect)
_MODEL_ONE(nd_range_kernel, int)
_MODEL_FLAG(single_task_kernel)
_MODEL_FLAG(use_root_sync)
_MODEL_FLAG(indirectly_callable)
_MODEL_FLAG(assume_indirect_calls)
template <class Set> inline constexpr auto indirectly_callable_in = indirectly_callable;
template <class... Sets> inline constexpr auto assume_indirect_calls_to = assume_indirect_calls;

enum class forward_progress_guarantee { weakly_parallel, parallel, concurrent };
enum class execution_scope { work_item, sub_group, work_group, root_group };
_MODEL_MANY(work_group_progress, auto) _MODEL_MANY(sub_group_progress, auto) _MODEL_MANY(work_item_progress, auto)

enum class event_mode_enum { none, low_power };
struct event_mode {
  using key_t = event_mode;
  constexpr event_mode(event_mode_enum mode = {}) : value(mode) {}
  _MODEL_COMPARED_BY(event_mode, value)
  event_mode_enum value;
};
using event_mode_key = event_mode;

struct enable_profiling {
  using key_t = enable_profiling;
  constexpr enable_profiling(bool is_on = true) : value(is_on) {}
  _MODEL_COMPARED_BY(enable_profiling, value)
  bool value;
};
using enable_profiling_key = enable_profiling;

struct work_group_scratch_size {
  using key_t = work_group_scratch_size;
  constexpr work_group_scratch_size(std::size_t bytes = 0) : size(bytes) {}
  _MODEL_COMPARED_BY(work_group_scratch_size, size)
  std::size_t size;
};
using work_group_scratch_size_key = work_group_scratch_size;
namespace cuda {
template <int Dimensions> struct cluster_size {
  using key_t = cluster_size;
  cluster_size(range<Dimensions>);
  range<Dimensions> get_cluster_size() const;
};
template <int Dimensions> using cluster_size_key = cluster_size<Dimensions>;
} // namespace cuda

enum class host_access_enum { read, write, read_write, none };
_MODEL_ONE(host_access, host_access_enum)
inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write = host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;
_MODEL_FLAG(device_image_scope)
_MODEL_FLAG(device_constant)
_MODEL_ONE(alignment, int)
_MODEL_ONE(usm_kind, usm::alloc)
inline constexpr auto usm_kind_host = usm_kind<usm::alloc::host>;
inline constexpr auto usm_kind_device = usm_kind<usm::alloc::device>;
inline constexpr auto usm_kind_shared = usm_kind<usm::alloc::shared>;
_MODEL_FLAG(unaliased)
_MODEL_FLAG(nontemporal)

enum class data_placement_enum { blocked, striped };
_MODEL_ONE(data_placement, data_placement_enum)
_MODEL_ONE(input_data_placement, data_placement_enum)
_MODEL_ONE(output_data_placement, data_placement_enum)
inline constexpr auto data_placement_blocked = data_placement<data_placement_enum::blocked>;
inline constexpr auto data_placement_striped = data_placement<data_placement_enum::striped>;
_MODEL_FLAG(contiguous_memory)
_MODEL_FLAG(full_group)
_MODEL_FLAG(deterministic)
_MODEL_FLAG(initialize_to_identity)

enum class cache_level { L1, L2, L3, L4 };
_MODEL_ONE(prefetch_hint, cache_level)
inline constexpr auto prefetch_hint_L1 = prefetch_hint<cache_level::L1>, prefetch_hint_L1_nt = prefetch_hint_L1;
inline constexpr auto prefetch_hint_L2 = prefetch_hint<cache_level::L2>, prefetch_hint_L2_nt = prefetch_hint_L2;
inline constexpr auto prefetch_hint_L3 = prefetch_hint<cache_level::L3>, prefetch_hint_L3_nt = prefetch_hint_L3;
inline constexpr auto prefetch_hint_L4 = prefetch_hint<cache_level::L4>, prefetch_hint_L4_nt = prefetch_hint_L4;

} // namespace ext::oneapi::experimental

namespace ext::intel::experimental {
_MODEL_ONE(grf_size, unsigned)
_MODEL_FLAG(grf_size_automatic)
_MODEL_ONE(maximum_registers, unsigned)
_MODEL_FLAG(maximum_registers_automatic)
enum class cache_config_enum { large_slm, large_data };
inline constexpr auto large_slm = cache_config_enum::large_slm, large_data = cache_config_enum::large_data;
struct cache_config {
  using key_t = cache_config;
  constexpr cache_config(cache_config_enum config = large_slm) : value(config) {}
  _MODEL_COMPARED_BY(cache_config, value)
  cache_config_enum value;
};
using cache_config_key = cache_config;

enum class fp_mode : std::uint32_t {
  round_to_nearest = 1,
  round_upward = 2,
  round_downward = 4,
  round_toward_zero = 8,
  denorm_ftz = 16,
  denorm_d_allow = 32,
  denorm_f_allow = 64,
  denorm_hf_allow = 128,
  denorm_allow = 224,
};
constexpr fp_mode operator|(fp_mode a, fp_mode b) { return fp_mode(std::uint32_t(a) | std::uint32_t(b)); }
_MODEL_ONE(fp_control, fp_mode)

using oneapi::experimental::cache_level;
enum class cache_mode { uncached, cached, streaming, invalidate, constant, write_through, write_back };
template <cache_mode, cache_level...> struct cache_control {};
#define _MODEL_CONTROLS(name)                                                                                          \
  _MODEL_FLAG(name##_controls) template <class...> inline constexpr auto name = name##_controls;
_MODEL_CONTROLS(read_hint) _MODEL_CONTROLS(read_assertion) _MODEL_CONTROLS(write_hint)
#undef _MODEL_CONTROLS
} // namespace ext::intel::experimental

#undef _MODEL_MANY
#undef _MODEL_ONE
#undef _MODEL_FLAG
#undef _MODEL_COMPARED_BY
#undef _MODEL_COMPARED

} // namespace sycl

#endif
