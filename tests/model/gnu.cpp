// What programs take from libstdc++ and glibc beyond the standards.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cmath>
#include <complex>
#include <error.h>
#include <fstream>
#include <glob.h>
#include <netdb.h>
#include <regex>
#include <sys/epoll.h>
#include <sys/time.h>
#include <sysexits.h>

using namespace std::chrono;

long clocks(std::ifstream &file) {
  time_point<system_clock> start = high_resolution_clock::now();
  start += nanoseconds(1);
  return std::max(0L, (system_clock::now() - start).count()) + std::min(file.tellg() - file.tellg(), 8L);
}

double numbers(sycl::half h, std::basic_string<unsigned> code_points) {
  static_assert(std::is_same_v<decltype(std::cyl_bessel_j(1.f, 2.f)), float>);
  static_assert(std::is_same_v<decltype(std::legendre(2, 0.5)), double>);
  static_assert(std::is_same_v<decltype(std::pow(std::complex<float>(), 2)), std::complex<float>>);
  static_assert(std::is_same_v<decltype(std::pow(std::complex<float>(), 2.5)), std::complex<double>>);
  std::stack<int> from_regex;
  return std::isnan(h) + std::pow(h, 2.f) + M_SQRT2l + code_points.size() + std::__gcd(4, 6);
}

void system_calls(glob_t &found, addrinfo *address, epoll_event &event) {
  fd_set ready;
  FD_ZERO(&ready);
  if (glob("*", GLOB_TILDE, nullptr, &found) || getaddrinfo("", "", nullptr, &address) || epoll_wait(0, &event, 1, 0))
    error(EX_IOERR, errno, "%s", program_invocation_short_name);
}
