#ifndef _SYCL_MODEL_LIBC_UCHAR_H
#define _SYCL_MODEL_LIBC_UCHAR_H

#include <bits/types/mbstate_t.h>
#include <stddef.h>

extern "C" {
size_t mbrtoc16(char16_t *, const char *, size_t, mbstate_t *), c16rtomb(char *, char16_t, mbstate_t *);
size_t mbrtoc32(char32_t *, const char *, size_t, mbstate_t *), c32rtomb(char *, char32_t, mbstate_t *);
#ifdef __cpp_char8_t
size_t mbrtoc8(char8_t *, const char *, size_t, mbstate_t *), c8rtomb(char *, char8_t, mbstate_t *);
#endif
}

#endif
