#ifndef _SYCL_MODEL_LIBC_SYS_IO_H
#define _SYCL_MODEL_LIBC_SYS_IO_H

extern "C" {
int ioperm(unsigned long, unsigned long, int), iopl(int);
}

#endif
