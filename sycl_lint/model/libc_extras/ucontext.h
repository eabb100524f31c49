#ifndef _SYCL_MODEL_LIBC_UCONTEXT_H
#define _SYCL_MODEL_LIBC_UCONTEXT_H

#include <signal.h>

extern "C" {
typedef struct ucontext_t {
  ucontext_t *uc_link;
  struct { void *ss_sp; int ss_flags; size_t ss_size; } uc_stack;
  struct { long long gregs[23]; } uc_mcontext;
} ucontext_t;
int getcontext(ucontext_t *), setcontext(const ucontext_t *), swapcontext(ucontext_t *, const ucontext_t *);
void makecontext(ucontext_t *, void (*)(), int, ...);
}

#endif
