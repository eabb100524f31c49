#ifndef _SYCL_MODEL_LIBC_GRP_H
#define _SYCL_MODEL_LIBC_GRP_H

#include <sys/types.h>

extern "C" {
struct group { char *gr_name, *gr_passwd; gid_t gr_gid; char **gr_mem; };
struct group *getgrgid(gid_t), *getgrnam(const char *);
}

#endif
