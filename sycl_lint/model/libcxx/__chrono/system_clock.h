// Replaces libc++'s: in libstdc++ the system's clock counts nanoseconds.
#ifndef _SYCL_MODEL_LIBCXX___CHRONO_SYSTEM_CLOCK_H
#define _SYCL_MODEL_LIBCXX___CHRONO_SYSTEM_CLOCK_H

#include <__chrono/duration.h>
#include <__chrono/time_point.h>
#include <ctime>

_LIBCPP_BEGIN_NAMESPACE_STD
namespace chrono {

struct system_clock {
  using duration = nanoseconds;
  using rep = duration::rep;
  using period = duration::period;
  using time_point = chrono::time_point<system_clock>;
  static constexpr bool is_steady = false;
  static time_point now() noexcept, from_time_t(time_t) noexcept;
  static time_t to_time_t(const time_point &) noexcept;
};

#if __cplusplus >= 202002L
template <class Duration> using sys_time = time_point<system_clock, Duration>;
using sys_seconds = sys_time<seconds>;
using sys_days = sys_time<days>;
#endif

} // namespace chrono
_LIBCPP_END_NAMESPACE_STD

#endif
