#ifndef _SYCL_MODEL_LIBC_TIME_H
#define _SYCL_MODEL_LIBC_TIME_H

#include <bits/types/locale_t.h>
#include <sys/types.h>

extern "C" {
#define CLOCKS_PER_SEC 1000000L
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define TIME_UTC 1
struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
  long tm_gmtoff;
  const char *tm_zone;
};
clock_t clock();
time_t time(time_t *), mktime(tm *), timegm(tm *);
double difftime(time_t, time_t);
tm *gmtime(const time_t *), *gmtime_r(const time_t *, tm *);
tm *localtime(const time_t *), *localtime_r(const time_t *, tm *);
char *asctime(const tm *), *ctime(const time_t *), *ctime_r(const time_t *, char *);
char *strptime(const char *, const char *, tm *);
size_t strftime(char *, size_t, const char *, const tm *);
size_t strftime_l(char *, size_t, const char *, const tm *, locale_t);
int clock_gettime(clockid_t, timespec *), clock_getres(clockid_t, timespec *), timespec_get(timespec *, int);
int nanosleep(const timespec *, timespec *);
#define CLOCK_REALTIME_COARSE 5
#define CLOCK_MONOTONIC_COARSE 6
#define CLOCK_BOOTTIME 7
#define TIMER_ABSTIME 1
struct itimerspec { timespec it_interval, it_value; };
int clock_nanosleep(clockid_t, int, const timespec *, timespec *);
char *asctime_r(const tm *, char *);
void tzset();
}

#endif
