// dpct's kernel side, included by parts.
#include <sycl/sycl.hpp>

#include <dpct/atomic.hpp>
#include <dpct/dpl_extras/dpcpp_extensions.h>
#include <dpct/memory.hpp>
#include <dpct/sparse_utils.hpp>

void kernel(const sycl::nd_item<3> &item, int *p, double *d, std::uint8_t *scratch) {
  dpct::atomic_fetch_add<int>(p, 1);
  dpct::atomic_fetch_add<double, sycl::access::address_space::local_space>(d, 1);
  dpct::atomic_fetch_add<sycl::access::address_space::generic_space>(d, 1.f);
  dpct::atomic_exchange(p, 1, sycl::memory_order::seq_cst);

  int keys[4], total;
  dpct::group::workgroup_load<4, dpct::group::BLOCK_LOAD_DIRECT, int, int *, sycl::nd_item<3>>(scratch).load(item, p, keys);
  dpct::group::radix_sort<int, 4>(scratch).sort(item, keys);
  dpct::group::exclusive_scan(item, keys, keys, 0, sycl::plus<>());
  *p = dpct::group::exclusive_scan(item, *p, 0, sycl::plus<>(), total) + dpct::group::reduce(item, keys, sycl::plus<>());
}

void host(dpct::sparse::descriptor_ptr handle) {
  handle->set_queue(&dpct::get_current_device().default_queue());
  dpct::dev_mgr::instance().current_device().queues_wait_and_throw();
}
