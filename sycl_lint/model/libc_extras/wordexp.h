#ifndef _SYCL_MODEL_LIBC_WORDEXP_H
#define _SYCL_MODEL_LIBC_WORDEXP_H

#include <stddef.h>

extern "C" {
#define WRDE_NOCMD 4
typedef struct { size_t we_wordc; char **we_wordv; size_t we_offs; } wordexp_t;
int wordexp(const char *, wordexp_t *, int);
void wordfree(wordexp_t *);
}

#endif
