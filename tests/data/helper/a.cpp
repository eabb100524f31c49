#include "each.hpp"
void one(float *p) { *p = 1; }
void two(float *p) { *p = 2; }
void first(sycl::queue &q, float *p) { by_function<one>(q, p); }
void second(sycl::queue &q, float *p) { by_function<two>(q, p); }
void third(sycl::queue &q, float *p) { by_object(q, p, [](float *p) { *p = 3; }); }
void fourth(sycl::queue &q, float *p) { by_object(q, p, [](float *p) { *p = 4; }); }
