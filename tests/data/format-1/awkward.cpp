// Text that lexers disagree on, next to faults. baseline.json is what version 0.1.0 wrote for it: never regenerate it.
#include <sycl/sycl.hpp>
#define GLOB "folder/*"
#define SIZE [[sycl::reqd_sub_group_size(16)]] /* in a
  macro */
void use(const char *, int = 0);

void raw_string(sycl::queue &q, sycl::nd_range<1> r) {
  use(R"(first // not a comment
  # not a directive /* nor this */
  )"), q.parallel_for(r, [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(8)]] {});
}

void continued_comment(sycl::queue &q, sycl::nd_range<1> r) {
  // goes on \
  over this line
  q.parallel_for(r, [=](sycl::nd_item<1>) /* é */ [[sycl::reqd_sub_group_size(8)]] {});
}

void literals(sycl::queue &q, sycl::nd_range<1> r) {
  use("a; // b \
  c", '"' + 1'0'00 + '\x22'), q.parallel_for(r, [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(8)]] {});
}

void directives(sycl::queue &q, sycl::nd_range<1> r) {
  q.parallel_for(r,
#if 1 // always
                 [=](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(4)]] {}
#endif
  );
  q.parallel_for(r, [=](sycl::nd_item<1>) SIZE {});
  // sycl-lint: ignore[no-such-rule,
  //   nor-this]
}
