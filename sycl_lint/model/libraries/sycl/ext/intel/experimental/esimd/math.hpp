#include <sycl/ext/intel/esimd.hpp>
