#ifndef _SYCL_MODEL_LIBC_SYS_MOUNT_H
#define _SYCL_MODEL_LIBC_SYS_MOUNT_H

#include <sys/ioctl.h>

extern "C" {
int mount(const char *, const char *, const char *, unsigned long, const void *), umount(const char *);
}

#endif
