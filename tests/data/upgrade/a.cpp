#include "each.hpp"

void fill(sycl::queue &q, int *p) {
  each<32>(q, [=] { p[0] = 1; });
  each<32>(q, [=] { p[1] = 2; });
}
