#ifndef _SYCL_MODEL_LIBC_SYS_SHM_H
#define _SYCL_MODEL_LIBC_SYS_SHM_H

#include <sys/ipc.h>

extern "C" {
#define SHM_HUGETLB 04000
#define SHM_RDONLY 010000
struct shmid_ds { size_t shm_segsz; unsigned long shm_nattch; };
int shmget(key_t, size_t, int), shmdt(const void *), shmctl(int, int, shmid_ds *);
void *shmat(int, const void *, int);
}

#endif
