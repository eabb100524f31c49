#ifndef _SYCL_MODEL_LIBC_EXTRAS_PTY_H
#define _SYCL_MODEL_LIBC_EXTRAS_PTY_H

#include <sys/ioctl.h>
#include <termios.h>

extern "C" {
int openpty(int *, int *, char *, const termios *, const winsize *);
int forkpty(int *, char *, const termios *, const winsize *);
}

#endif
