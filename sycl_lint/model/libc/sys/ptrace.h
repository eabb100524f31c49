#ifndef _SYCL_MODEL_LIBC_SYS_PTRACE_H
#define _SYCL_MODEL_LIBC_SYS_PTRACE_H

extern "C" {
#define PTRACE_TRACEME 0
#define PTRACE_ATTACH 16
#define PTRACE_DETACH 17
long ptrace(int, ...);
}

#endif
