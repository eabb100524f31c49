#include <dpct/dpl_utils.hpp>
