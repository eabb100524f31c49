#ifndef _SYCL_MODEL_LIBC_WCHAR_H
#define _SYCL_MODEL_LIBC_WCHAR_H

#include <bits/types/locale_t.h>
#include <bits/types/mbstate_t.h>
#include <stdio.h>

extern "C" {
#define WEOF 0xffffffffu
typedef unsigned wint_t;
typedef const wchar_t *__wide_text;
struct tm;

int wprintf(__wide_text, ...), fwprintf(FILE *, __wide_text, ...), swprintf(wchar_t *, size_t, __wide_text, ...);
int vswprintf(wchar_t *, size_t, __wide_text, va_list), swscanf(__wide_text, __wide_text, ...);
wint_t btowc(int), fgetwc(FILE *), getwc(FILE *), fputwc(wchar_t, FILE *), ungetwc(wint_t, FILE *);
int wscanf(__wide_text, ...), fwscanf(FILE *, __wide_text, ...), vswscanf(__wide_text, __wide_text, va_list);
int vwprintf(__wide_text, va_list), vfwprintf(FILE *, __wide_text, va_list);
int vwscanf(__wide_text, va_list), vfwscanf(FILE *, __wide_text, va_list);
int fputws(__wide_text, FILE *), fwide(FILE *, int), wcwidth(wchar_t), wcswidth(__wide_text, size_t);
wchar_t *fgetws(wchar_t *, int, FILE *);
wint_t getwchar(), putwc(wchar_t, FILE *), putwchar(wchar_t);
int wctob(wint_t), mbsinit(const mbstate_t *);

size_t wcslen(__wide_text), wcsftime(wchar_t *, size_t, __wide_text, const tm *);
size_t wcsxfrm_l(wchar_t *, __wide_text, size_t, locale_t);
int wcscmp(__wide_text, __wide_text), wcsncmp(__wide_text, __wide_text, size_t);
int wmemcmp(__wide_text, __wide_text, size_t), wcscoll_l(__wide_text, __wide_text, locale_t);
wchar_t *wcscpy(wchar_t *, __wide_text), *wcsncpy(wchar_t *, __wide_text, size_t), *wcscat(wchar_t *, __wide_text);
wchar_t *wcschr(__wide_text, wchar_t), *wcsrchr(__wide_text, wchar_t), *wcspbrk(__wide_text, __wide_text);
wchar_t *wcsstr(__wide_text, __wide_text), *wmemchr(__wide_text, wchar_t, size_t);
wchar_t *wmemcpy(wchar_t *, __wide_text, size_t), *wmemmove(wchar_t *, __wide_text, size_t);
wchar_t *wmemset(wchar_t *, wchar_t, size_t);
wchar_t *wcsncat(wchar_t *, __wide_text, size_t), *wcstok(wchar_t *, __wide_text, wchar_t **), *wcsdup(__wide_text);
size_t wcsspn(__wide_text, __wide_text), wcscspn(__wide_text, __wide_text), wcsnlen(__wide_text, size_t);
size_t wcsxfrm(wchar_t *, __wide_text, size_t);
int wcscoll(__wide_text, __wide_text), wcscasecmp(__wide_text, __wide_text);
int wcsncasecmp(__wide_text, __wide_text, size_t);

long wcstol(__wide_text, wchar_t **, int);
long long wcstoll(__wide_text, wchar_t **, int);
unsigned long wcstoul(__wide_text, wchar_t **, int);
unsigned long long wcstoull(__wide_text, wchar_t **, int);
float wcstof(__wide_text, wchar_t **);
double wcstod(__wide_text, wchar_t **);
long double wcstold(__wide_text, wchar_t **);

size_t mbrlen(const char *, size_t, mbstate_t *), mbrtowc(wchar_t *, const char *, size_t, mbstate_t *);
size_t wcrtomb(char *, wchar_t, mbstate_t *);
size_t mbsrtowcs(wchar_t *, const char **, size_t, mbstate_t *);
size_t mbsnrtowcs(wchar_t *, const char **, size_t, size_t, mbstate_t *);
size_t wcsrtombs(char *, __wide_text *, size_t, mbstate_t *);
size_t wcsnrtombs(char *, __wide_text *, size_t, size_t, mbstate_t *);
}

#endif
