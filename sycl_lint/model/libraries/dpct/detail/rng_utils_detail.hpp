#include <dpct/rng_utils.hpp>
