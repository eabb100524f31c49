// Explicit SIMD's memory and matrix functions, with the lengths of their results.
#include <sycl/sycl.hpp>

#include <sycl/ext/intel/esimd.hpp>
#include <sycl/ext/intel/esimd/xmx/dpas.hpp>
#include <sycl/ext/intel/experimental/esimd/memory.hpp>

namespace es = sycl::ext::intel::esimd;
namespace ex = sycl::ext::intel::experimental::esimd;
using es::cache_hint, es::simd, sycl::half;
#define IS(T, N, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), simd<T, N>>)

void blocks(half *p, float *f) SYCL_ESIMD_FUNCTION {
  IS(half, 256, es::load_2d<half, 16, 8, 2>(p, 63, 63, 63, 0, 0));
  IS(half, 128, ex::lsc_load_2d<half, 12, 7, 1, false, true>(p, 63, 63, 63, 0, 0));
  ex::config_2d_mem_access<float, 16, 8, 1> tile(f, 63, 63, 63, 0, 0);
  tile.set_x(16).set_y(8);
  auto v = ex::lsc_load_2d<float, 16, 8, 1, false, false, cache_hint::cached, cache_hint::cached>(tile);
  ex::lsc_prefetch_2d<float, 16, 8, 1, false, false, cache_hint::cached, cache_hint::cached>(tile);
  ex::lsc_store_2d(tile, v);
  ex::lsc_store_2d<float, 16, 8>(f, 63, 63, 63, 0, 0, v);
  es::store_2d<float, 16, 8>(f, 63, 63, 63, 0, 0, v);
  es::prefetch_2d<float, 16, 8>(f, 63, 63, 63, 0, 0, es::properties{es::cache_hint_L1<cache_hint::cached>, es::cache_hint_L2<cache_hint::cached>});
}

bool has_blocks(sycl::device d) { return d.get_info<es::info::device::has_2d_block_io_support>(); }

void products(simd<half, 256> b, simd<half, 128> a, simd<float, 128> c, simd<int, 64> packed) SYCL_ESIMD_FUNCTION {
  using es::xmx::dpas, es::xmx::dpas_argument_type;
  IS(float, 128, dpas<8, 8, float>(b, a));
  IS(float, 128, dpas<8, 8, float>(c, b, a));
  IS(float, 128, dpas<8, 8, float, float, half, half>(c, b, a));
  IS(int, 64, dpas<8, 8, int, int, int, dpas_argument_type::s8, dpas_argument_type::s8>(packed, packed));
  IS(float, 128, dpas<8, 8, float>(simd<ex::tfloat32, 128>(), simd<ex::tfloat32, 64>()));
}

void scattered(int *p, simd<std::uint32_t, 16> at, simd<int, 16> v, es::simd_mask<16> mask) SYCL_ESIMD_FUNCTION {
  IS(int, 16, ex::lsc_gather<int>(p, at));
  IS(int, 32, ex::lsc_gather<int, 2, ex::lsc_data_size::default_size, cache_hint::cached, cache_hint::cached, 16>(p, at, mask));
  IS(int, 16, ex::lsc_slm_gather<int>(at));
  IS(int, 64, es::gather_rgba(p, at));
  IS(int, 16, ex::lsc_atomic_update<es::atomic_op::add, int, 16>(p, at, v, mask));
  IS(int, 16, es::atomic_update<es::atomic_op::add, int, 16>(p, at, v, mask));
  IS(int, 16, es::slm_atomic_update<es::atomic_op::add, int, 16>(at, v, mask));
  IS(int, 16, es::slm_gather<int, 16>(at));
  IS(int, 16, es::shl<int>(v, 2));
  IS(int, 16, es::shl<int, int, 16>(v, 2));
  IS(int, 8, es::rnde<int, 8>(simd<float, 8>()));
  *p = es::detail::sum<int, int, 16>(v);
  IS(short, 16, es::shr<short>(v, 2));
  ex::lsc_scatter<int>(p, at, v, mask);
  ex::lsc_slm_block_store<int, 16>(0, ex::lsc_slm_block_load<int, 16>(64));
  es::fence<es::memory_kind::local, es::fence_flush_op::none, es::fence_scope::group>();
  es::named_barrier_init<2>();
  es::named_barrier_signal(1, 0, 4, 4);
  ex::split_barrier<ex::split_barrier_action::signal>();
  *p = es::pack_mask(mask) + es::bfn<~es::bfn_t::x & es::bfn_t::y>(v, v, v)[0];
}
