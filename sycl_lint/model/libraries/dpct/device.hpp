#include <dpct/dpct.hpp>
