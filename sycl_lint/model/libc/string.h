#ifndef _SYCL_MODEL_LIBC_STRING_H
#define _SYCL_MODEL_LIBC_STRING_H

#include <bits/types/locale_t.h>
#include <stddef.h>
#include <strings.h>

extern "C" {
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
void *memchr(const void *, int, size_t), *mempcpy(void *, const void *, size_t);
int memcmp(const void *, const void *, size_t);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *), strcoll_l(const char *, const char *, locale_t);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t), *stpcpy(char *, const char *);
char *strcat(char *, const char *), *strncat(char *, const char *, size_t);
char *strchr(const char *, int), *strrchr(const char *, int), *strpbrk(const char *, const char *);
char *strstr(const char *, const char *), *strcasestr(const char *, const char *);
char *strtok(char *, const char *), *strtok_r(char *, const char *, char **), *strsep(char **, const char *);
char *strdup(const char *), *strndup(const char *, size_t);
char *strerror(int), *strerror_r(int, char *, size_t), *strsignal(int);
size_t strlen(const char *), strnlen(const char *, size_t);
size_t strspn(const char *, const char *), strcspn(const char *, const char *);
size_t strxfrm(char *, const char *, size_t), strxfrm_l(char *, const char *, size_t, locale_t);
#define strdupa(text) strdup(text)
void *memmem(const void *, size_t, const void *, size_t), *memrchr(const void *, int, size_t);
void *memccpy(void *, const void *, int, size_t), explicit_bzero(void *, size_t);
char *strchrnul(const char *, int), *stpncpy(char *, const char *, size_t);
int strverscmp(const char *, const char *);
}

#endif
