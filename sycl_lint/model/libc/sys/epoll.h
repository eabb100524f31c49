#ifndef _SYCL_MODEL_LIBC_SYS_EPOLL_H
#define _SYCL_MODEL_LIBC_SYS_EPOLL_H

#include <sys/types.h>

extern "C" {
#define EPOLLIN 1
#define EPOLLOUT 4
#define EPOLLERR 8
#define EPOLLHUP 16
#define EPOLLET 0x80000000u
#define EPOLL_CTL_ADD 1
#define EPOLL_CTL_DEL 2
#define EPOLL_CTL_MOD 3
#define EPOLL_CLOEXEC 02000000
typedef union { void *ptr; int fd; uint32_t u32; uint64_t u64; } epoll_data_t;
struct epoll_event { uint32_t events; epoll_data_t data; };
int epoll_create(int), epoll_create1(int), epoll_ctl(int, int, int, epoll_event *);
int epoll_wait(int, epoll_event *, int, int);
}

#endif
