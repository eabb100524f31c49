#ifndef _SYCL_MODEL_LIBC_SYS_INOTIFY_H
#define _SYCL_MODEL_LIBC_SYS_INOTIFY_H

#include <stdint.h>

extern "C" {
#define IN_MODIFY 2
#define IN_CLOSE_WRITE 8
#define IN_CREATE 0x100
#define IN_DELETE 0x200
struct inotify_event { int wd; uint32_t mask, cookie, len; char name[]; };
int inotify_init(), inotify_init1(int), inotify_add_watch(int, const char *, uint32_t), inotify_rm_watch(int, int);
}

#endif
