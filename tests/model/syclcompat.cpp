// SYCLcompat's kernel side, included by parts.
#include <sycl/sycl.hpp>

#include <syclcompat/atomic.hpp>
#include <syclcompat/group_utils.hpp>
#include <syclcompat/syclcompat.hpp>

namespace sc = syclcompat;

void kernel(int *p, float *f, unsigned *u) {
  auto item = sycl::ext::oneapi::this_work_item::get_nd_item<3>();
  auto lanes = item.get_sub_group();
  auto *tile = sc::local_mem<float[8][8]>();
  tile[sc::local_id::y()][sc::local_id::x()] = f[sc::global_id::x() + sc::work_group_id::z() * sc::local_range::z()];
  sc::wg_barrier();

  sc::atomic_fetch_add(f, 1);
  sc::atomic_fetch_max<sycl::access::address_space::global_space, sycl::memory_order::relaxed>(p, 1u);
  sc::atomic_compare_exchange_strong(p, 0, 1, sycl::memory_order::relaxed, sycl::memory_order::relaxed);
  sc::atomic_fetch_compare_inc(u, 7);
  reinterpret_cast<sc::atomic<int> *>(p)->fetch_add(1, sycl::memory_order::relaxed);

  *f = sc::permute_sub_group_by_xor(lanes, *f, 1) + sc::experimental::shift_sub_group_left(0xff, lanes, *f, 1, 8);
  *u = sc::match_any_over_sub_group(lanes, ~0u, *p) + sc::funnelshift_l(1, 2, 3) + sc::extend_vadd4_sat<unsigned>(1u, 2u, 3u);
  *u = sc::compare_mask(sycl::half2(), sycl::half2(), std::less<>()) + sc::compare(1.f, 2.f, std::less<>());

  int keys[4];
  auto *scratch = sc::local_mem<std::uint8_t[4096]>();
  sc::group::group_load<int, 4, sc::group::group_load_algorithm::striped>(scratch).load(item, p, keys, 100);
  sc::group::group_radix_sort<int, 4>(scratch).sort(item, keys);
  sc::group::exchange<int, 4>(scratch).blocked_to_striped(item, keys);
  sc::group::store_direct_striped(item, p, keys);
}

void host(int *p, float *f, unsigned *u) {
  sc::get_current_device().default_queue()->wait();
  sc::constant_memory<int, 1> table(sycl::range<1>(2), {1, 2});
  sc::launch<kernel>(sc::compute_nd_range(100, 64), table.get_ptr(), f, u);
}
