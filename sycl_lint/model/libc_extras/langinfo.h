#ifndef _SYCL_MODEL_LIBC_LANGINFO_H
#define _SYCL_MODEL_LIBC_LANGINFO_H

extern "C" {
#define CODESET 14
char *nl_langinfo(int);
}

#endif
