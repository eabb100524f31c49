#include <syclcompat/syclcompat.hpp>
