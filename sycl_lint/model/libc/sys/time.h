#ifndef _SYCL_MODEL_LIBC_SYS_TIME_H
#define _SYCL_MODEL_LIBC_SYS_TIME_H

#include <sys/select.h>
#include <time.h>

extern "C" {
struct timezone { int tz_minuteswest, tz_dsttime; };
int gettimeofday(timeval *, void *);
void timeradd(const timeval *, const timeval *, timeval *), timersub(const timeval *, const timeval *, timeval *);
#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2
struct itimerval { timeval it_interval, it_value; };
int setitimer(int, const itimerval *, itimerval *), getitimer(int, itimerval *), utimes(const char *, const timeval *);
void timerclear(timeval *);
}

#endif
