#ifndef _SYCL_MODEL_LIBC_SYS_TIMERFD_H
#define _SYCL_MODEL_LIBC_SYS_TIMERFD_H

#include <time.h>

extern "C" {
int timerfd_create(int, int), timerfd_settime(int, int, const itimerspec *, itimerspec *);
}

#endif
