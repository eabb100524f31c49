#ifndef _SYCL_MODEL_LIBC_LIBINTL_H
#define _SYCL_MODEL_LIBC_LIBINTL_H

extern "C" {
char *gettext(const char *), *textdomain(const char *), *bindtextdomain(const char *, const char *);
}

#endif
