#ifndef _SYCL_MODEL_LIBC_SYS_AUXV_H
#define _SYCL_MODEL_LIBC_SYS_AUXV_H

extern "C" {
#define AT_PAGESZ 6
#define AT_HWCAP 16
#define AT_HWCAP2 26
unsigned long getauxval(unsigned long);
}

#endif
