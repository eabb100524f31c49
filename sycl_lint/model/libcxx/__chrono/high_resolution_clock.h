// Replaces libc++'s: in libstdc++ this is the system's clock, and programs mix their time points.
#ifndef _SYCL_MODEL_LIBCXX___CHRONO_HIGH_RESOLUTION_CLOCK_H
#define _SYCL_MODEL_LIBCXX___CHRONO_HIGH_RESOLUTION_CLOCK_H

#include <__chrono/steady_clock.h>
#include <__chrono/system_clock.h>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace chrono { using high_resolution_clock = system_clock; }
_LIBCPP_END_NAMESPACE_STD

#endif
