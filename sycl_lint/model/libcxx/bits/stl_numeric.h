#include <numeric>
