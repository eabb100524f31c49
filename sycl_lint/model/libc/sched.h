#ifndef _SYCL_MODEL_LIBC_SCHED_H
#define _SYCL_MODEL_LIBC_SCHED_H

#include <sys/types.h>

extern "C" {
typedef struct { unsigned long __bits[16]; } cpu_set_t;
struct sched_param { int sched_priority; };
#define CPU_SETSIZE 1024
void CPU_ZERO(cpu_set_t *), CPU_SET(int, cpu_set_t *), CPU_CLR(int, cpu_set_t *);
int CPU_ISSET(int, const cpu_set_t *), CPU_COUNT(const cpu_set_t *), sched_yield(), sched_getcpu();
int sched_getaffinity(pid_t, size_t, cpu_set_t *), sched_setaffinity(pid_t, size_t, const cpu_set_t *);
#define SCHED_OTHER 0
#define SCHED_FIFO 1
#define SCHED_RR 2
int sched_setscheduler(pid_t, int, const sched_param *), sched_get_priority_max(int), sched_get_priority_min(int);
}

#endif
