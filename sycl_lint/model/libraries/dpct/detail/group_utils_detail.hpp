#include <dpct/group_utils.hpp>
