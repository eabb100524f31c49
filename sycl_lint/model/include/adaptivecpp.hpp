// AdaptiveCpp's macros and common extensions. It is read after the model, in a build for that implementation.
#ifndef _SYCL_MODEL_ADAPTIVECPP_HPP
#define _SYCL_MODEL_ADAPTIVECPP_HPP

#include "adaptivecpp/macros.hpp"
#include "adaptivecpp/scoped_parallelism.hpp"
#include "adaptivecpp/vendor_language.hpp"

namespace sycl::inline _V1 {

int system_selector_v(const device &), multi_gpu_selector_v(const device &);
namespace detail {
device get_host_device();
}

#define _MODEL_PROPERTY(name)                                                                                          \
  struct AdaptiveCpp_##name : sycl::detail::runtime_property {                                                         \
    template <class... Settings> AdaptiveCpp_##name(const Settings &...) {}                                            \
  };                                                                                                                   \
  using hipSYCL_##name = AdaptiveCpp_##name;
#define _MODEL_SIZE_PROPERTY(name)                                                                                     \
  template <int Dimensions> struct AdaptiveCpp_##name : sycl::detail::runtime_property {                               \
    AdaptiveCpp_##name(range<Dimensions>) {}                                                                           \
  };                                                                                                                   \
  template <int Dimensions> using hipSYCL_##name = AdaptiveCpp_##name<Dimensions>;
namespace property {
namespace command_group {
_MODEL_PROPERTY(coarse_grained_events) _MODEL_PROPERTY(retarget) _MODEL_PROPERTY(prefer_execution_lane)
_MODEL_SIZE_PROPERTY(prefer_group_size)
} // namespace command_group
namespace queue { _MODEL_PROPERTY(coarse_grained_events) _MODEL_PROPERTY(priority) _MODEL_PROPERTY(retargetable) }
namespace buffer { _MODEL_PROPERTY(write_back_node_group) _MODEL_SIZE_PROPERTY(page_size) }
} // namespace property
#undef _MODEL_SIZE_PROPERTY
#undef _MODEL_PROPERTY

template <class T> class specialized {
  T value;

public:
  specialized() {}
  specialized(const T &) {}
  specialized &operator=(const T &) {}
  operator T() const {}
};

namespace buffer_allocation {
enum class management_mode { owning, non_owning };
inline constexpr auto take_ownership = management_mode::owning, no_ownership = management_mode::non_owning;
template <class T> struct descriptor {
  T *ptr;
  device dev;
  bool is_owned;
};
template <class T> descriptor<T> view(T *, const device &, management_mode = no_ownership) {}
template <class T> descriptor<T> empty_view(T *, const device &, management_mode = no_ownership) {}
} // namespace buffer_allocation

#define _MODEL_BUFFER(name)                                                                                            \
  template <class T, int Dimensions, class... Rest> buffer<std::remove_const_t<T>, Dimensions>                         \
  name(T *, range<Dimensions>, const Rest &...) {}                                                                     \
  template <class T, int Dimensions> buffer<T, Dimensions> name(range<Dimensions>) {}
_MODEL_BUFFER(make_sync_buffer) _MODEL_BUFFER(make_async_buffer) _MODEL_BUFFER(make_sync_view)
_MODEL_BUFFER(make_async_view) _MODEL_BUFFER(make_sync_writeback_view) _MODEL_BUFFER(make_async_writeback_view)
#undef _MODEL_BUFFER

namespace vendor::hipsycl {
struct automatic_requirement {
  void reacquire(), release();
  bool is_required() const;
};
template <class Accessor> automatic_requirement automatic_require(queue &, const Accessor &) {}
} // namespace vendor::hipsycl

namespace jit {
template <class... Arguments> void arguments_are_used(const Arguments &...) {}
struct dynamic_function_config {
  template <class F> void define(F *, F *) {}
  template <class F> void define_as_call_sequence(F *, std::initializer_list<F *>) {}
  template <class Kernel> Kernel apply(Kernel kernel) { return kernel; }
};
} // namespace jit

namespace AdaptiveCpp_jit {
using jit::arguments_are_used, jit::dynamic_function_config;
enum class compiler_backend { spirv, ptx, amdgpu, host };
namespace vendor_id {
inline constexpr int nvidia = 4318, amd = 1022, intel = 8086;
}
namespace reflection_query {
#define _MODEL_QUERY(name, Answer) struct name { using type = Answer; };
_MODEL_QUERY(target_vendor_id, int) _MODEL_QUERY(target_arch, int) _MODEL_QUERY(runtime_backend, int)
_MODEL_QUERY(target_is_cpu, bool) _MODEL_QUERY(target_is_gpu, bool)
_MODEL_QUERY(target_has_independent_forward_progress, bool)
_MODEL_QUERY(compiler_backend, AdaptiveCpp_jit::compiler_backend)
#undef _MODEL_QUERY
} // namespace reflection_query
template <class Query> typename Query::type reflect();
template <class Query> bool knows();
// Which code a device gets is not known here, so the branches are left unread.
template <class Then> void compile_if(bool, Then &&) {}
template <class Then, class Otherwise> auto compile_if_else(bool, Then &&then, Otherwise &&) -> decltype(then()) {}
} // namespace AdaptiveCpp_jit

} // namespace sycl

namespace hipsycl {
namespace sycl = ::sycl;
}
namespace acpp = hipsycl;

#endif
