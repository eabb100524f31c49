#ifndef _SYCL_MODEL_LIBC_MNTENT_H
#define _SYCL_MODEL_LIBC_MNTENT_H

#include <stdio.h>

extern "C" {
struct mntent { char *mnt_fsname, *mnt_dir, *mnt_type, *mnt_opts; int mnt_freq, mnt_passno; };
FILE *setmntent(const char *, const char *);
mntent *getmntent(FILE *);
int endmntent(FILE *);
}

#endif
