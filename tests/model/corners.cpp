// The rarely used corners of SYCL 2020 and of the standard library.
#include <sycl/ext/intel/experimental/grf_size_properties.hpp>
#include <sycl/ext/intel/math.hpp>
#include <sycl/sycl.hpp>

#include <cinttypes>
#include <cuchar>
#include <cwchar>
#include <execution>

namespace syclex = sycl::ext::oneapi::experimental;
namespace intelex = sycl::ext::intel::experimental;

template <class Accessor> int last(const Accessor &a) { return *a.crbegin() + (a.crend() - a.crbegin()); }

void accessors(sycl::buffer<int> b, sycl::handler &h, sycl::span<int> s) {
  sycl::host_accessor on_host(b);
  last(on_host), last(sycl::accessor(b, h)), last(sycl::local_accessor<int>(4, h));
  sycl::accessor deduced(on_host);
  sycl::accessor from_call = b.get_host_access();
  using Old = sycl::accessor<int, 1, sycl::access_mode::read_write, sycl::target::host_buffer>;
  static_assert(std::is_same_v<decltype(deduced), Old>);
  deduced[0] = from_call[0] + *s.rbegin() + (s.rend() - s.rbegin()) + s.first<2>()[0];
}

static_assert(syclex::sub_group_size<8> == syclex::sub_group_size<8>);
static_assert(syclex::sub_group_size<8> != syclex::sub_group_size<16>);
static_assert(syclex::work_group_size<1, 2> != syclex::work_group_size<2, 1>);
static_assert(syclex::device_image_scope == syclex::device_image_scope);
static_assert(intelex::grf_size<128> != intelex::grf_size<256>);
static_assert(sycl::ext::oneapi::no_alias == sycl::ext::oneapi::no_alias);
bool same(intelex::cache_config a, intelex::cache_config b) { return a == b; }

static_assert(std::is_same_v<decltype(sycl::logical_and<>()(1, 2)), bool>);
static_assert(std::is_same_v<decltype(sycl::logical_or<>()(1.0f, 2)), bool>);

static_assert(std::is_same_v<sycl::cl_bool, bool> && std::is_same_v<sycl::cl_half, sycl::half>);
static_assert(sizeof(cl_bool) == 4 && sizeof(cl_half) == 2 && sizeof(cl_mem_flags) == 8 && sizeof(cl_device_info) == 4);
namespace both {
using namespace sycl;
cl_int status = cl_uint(0) + cl_ulong(0) + cl_char(0) + cl_float(0);
} // namespace both

void wide(wchar_t *text, std::mbstate_t *state, char16_t *unit) {
  std::fputws(std::fgetws(text, 4, stdin), stdout);
  std::putwchar(std::getwchar());
  std::wcstoull(text, nullptr, 10), std::wcstof(text, nullptr), std::wcstoimax(text, nullptr, 10);
  std::wcsspn(std::wcsncat(text, L"a", 1), L"a"), std::mbrtoc16(unit, "a", 1, state);
}

static_assert(std::is_execution_policy_v<std::execution::unsequenced_policy> && !std::is_execution_policy<int>::value);
int policies(std::vector<int> &v) {
  std::sort(std::execution::par, v.begin(), v.end());
  std::fill(std::execution::unseq, v.begin(), v.end(), 1);
  std::for_each(std::execution::par_unseq, v.begin(), v.end(), [](auto &each) { ++each; });
  std::inclusive_scan(std::execution::seq, v.begin(), v.end(), v.begin());
  return std::reduce(std::execution::par, v.begin(), v.end()) + *std::max_element(std::execution::par, &v[0], &v[1]);
}

void members(sycl::queue q, sycl::exception_list errors) {
  sycl::usm_allocator<int, sycl::usm::alloc::shared> allocator(q);
  allocator.has_property<sycl::property::no_init>();
  sycl::exception_list::size_type count = errors.size();
  sycl::ext::oneapi::weak_object<sycl::queue> weak(q);
  weak.owner_before(q), q.ext_oneapi_owner_before(weak);
  q.get_device().get_info<syclex::info::device::work_item_progress_capabilities<syclex::execution_scope::sub_group>>();
}

float intrinsics(unsigned packed, sycl::half h) {
  namespace math = sycl::ext::intel::math;
  return math::vabsdiffu4(packed, packed) + math::half2short_rn(h) + math::hgt(h, h) + math::umulhi(packed, packed);
}
