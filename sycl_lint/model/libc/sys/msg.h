#ifndef _SYCL_MODEL_LIBC_SYS_MSG_H
#define _SYCL_MODEL_LIBC_SYS_MSG_H

#include <sys/ipc.h>

extern "C" {
int msgget(key_t, int), msgsnd(int, const void *, size_t, int), msgctl(int, int, struct msqid_ds *);
ssize_t msgrcv(int, void *, size_t, long, int);
}

#endif
