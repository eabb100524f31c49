#ifndef _SYCL_MODEL_LIBC_PATHS_H
#define _SYCL_MODEL_LIBC_PATHS_H

#define _PATH_DEVNULL "/dev/null"
#define _PATH_TMP "/tmp/"
#define _PATH_BSHELL "/bin/sh"

#endif
