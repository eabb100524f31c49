#include <dpct/sparse_utils.hpp>
