#ifndef _SYCL_MODEL_LIBC_SYS_SIGNALFD_H
#define _SYCL_MODEL_LIBC_SYS_SIGNALFD_H

#include <signal.h>

extern "C" {
struct signalfd_siginfo { uint32_t ssi_signo, ssi_pid; };
int signalfd(int, const sigset_t *, int);
}

#endif
