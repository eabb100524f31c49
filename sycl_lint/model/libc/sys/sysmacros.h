#ifndef _SYCL_MODEL_LIBC_SYS_SYSMACROS_H
#define _SYCL_MODEL_LIBC_SYS_SYSMACROS_H

#include <sys/types.h>

extern "C" {
#define major(device) gnu_dev_major(device)
#define minor(device) gnu_dev_minor(device)
#define makedev(high,low) gnu_dev_makedev(high,low)
unsigned gnu_dev_major(dev_t), gnu_dev_minor(dev_t);
dev_t gnu_dev_makedev(unsigned, unsigned);
}

#endif
