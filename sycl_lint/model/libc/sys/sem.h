#ifndef _SYCL_MODEL_LIBC_SYS_SEM_H
#define _SYCL_MODEL_LIBC_SYS_SEM_H

#include <sys/ipc.h>

extern "C" {
#define GETVAL 12
#define SETVAL 16
#define SEM_UNDO 0x1000
struct sembuf { unsigned short sem_num; short sem_op, sem_flg; };
int semget(key_t, int, int), semop(int, sembuf *, size_t), semctl(int, int, int, ...);
}

#endif
