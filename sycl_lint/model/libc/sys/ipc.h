#ifndef _SYCL_MODEL_LIBC_SYS_IPC_H
#define _SYCL_MODEL_LIBC_SYS_IPC_H

#include <sys/types.h>

extern "C" {
#define IPC_PRIVATE 0
#define IPC_RMID 0
#define IPC_STAT 2
#define IPC_CREAT 01000
#define IPC_EXCL 02000
#define IPC_NOWAIT 04000
key_t ftok(const char *, int);
}

#endif
