// What DPC++ 2026.2 adds.
#include <sycl/ext/oneapi/experimental/chunk.hpp>
#include <sycl/ext/oneapi/experimental/fragment.hpp>
#include <sycl/ext/oneapi/experimental/tangle.hpp>
#include <sycl/khr/split_headers/groups.hpp>
#include <sycl/khr/split_headers/queue.hpp>
#include <sycl/khr/static_addrspace_cast.hpp>
#include <sycl/khr/work_item_queries.hpp>
#include <sycl/sycl.hpp>

namespace syclex = sycl::ext::oneapi::experimental;

void kernel(int *p) {
  sycl::sub_group lanes = sycl::khr::this_sub_group();
  syclex::fragment<sycl::sub_group> part = syclex::chunked_partition<4>(lanes);
  part = syclex::this_work_item::get_opportunistic_group();
  sycl::group_barrier(syclex::binary_partition(part, sycl::khr::this_nd_item<1>().get_global_id(0) < 3));
  static_assert(syclex::is_user_constructed_group<decltype(syclex::entangle(lanes))>::value);
  *sycl::khr::static_addrspace_cast<sycl::access::address_space::global_space>(p) = 1;
}

bool host(sycl::queue q, sycl::device d) {
  q.khr_flush();
  syclex::host_task(q, [] {});
  d.get_platform().ext_oneapi_device_at_index(d.ext_oneapi_index_within_platform()).ext_oneapi_wait();
  return d.has(sycl::aspect::ext_oneapi_tangle) && d.has(sycl::aspect::ext_oneapi_is_integrated_gpu);
}
