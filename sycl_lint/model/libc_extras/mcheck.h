#ifndef _SYCL_MODEL_LIBC_MCHECK_H
#define _SYCL_MODEL_LIBC_MCHECK_H

extern "C" {
void mtrace(), muntrace();
}

#endif
