#ifndef _SYCL_MODEL_LIBC_STDLIB_H
#define _SYCL_MODEL_LIBC_STDLIB_H

#include <alloca.h>
#include <bits/types/locale_t.h>
#include <sys/types.h>

extern "C" {
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX ((size_t)4)
typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;

void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), *aligned_alloc(size_t, size_t);
void *valloc(size_t), free(void *);
int posix_memalign(void **, size_t, size_t);

__attribute__((noreturn)) void abort(), exit(int), _Exit(int), quick_exit(int);
int atexit(void (*)()), at_quick_exit(void (*)()), system(const char *);
char *getenv(const char *), *secure_getenv(const char *), *realpath(const char *, char *), *mkdtemp(char *);
int setenv(const char *, const char *, int), unsetenv(const char *), putenv(char *), mkstemp(char *);

int atoi(const char *);
long atol(const char *), strtol(const char *, char **, int);
long long atoll(const char *), strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
float strtof(const char *, char **), strtof_l(const char *, char **, locale_t);
double atof(const char *), strtod(const char *, char **), strtod_l(const char *, char **, locale_t);
long double strtold(const char *, char **), strtold_l(const char *, char **, locale_t);

int rand(), rand_r(unsigned *);
long random(), lrand48(), mrand48(), nrand48(unsigned short *);
double drand48(), erand48(unsigned short *);
void srand(unsigned), srandom(unsigned), srand48(long);

void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
int abs(int);
long labs(long);
long long llabs(long long);
div_t div(int, int);
ldiv_t ldiv(long, long);
lldiv_t lldiv(long long, long long);

int mblen(const char *, size_t), mbtowc(wchar_t *, const char *, size_t), wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t), wcstombs(char *, const wchar_t *, size_t);
struct drand48_data { unsigned long long __state[3]; };
int srand48_r(long, drand48_data *), drand48_r(drand48_data *, double *), lrand48_r(drand48_data *, long *);
long jrand48(unsigned short *);
unsigned short *seed48(unsigned short *);
char *initstate(unsigned, char *, size_t), *setstate(char *), *mktemp(char *), *gcvt(double, int, char *);
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
void *reallocarray(void *, size_t, size_t);
int getloadavg(double *, int), mkstemps(char *, int), clearenv(), getsubopt(char **, char *const *, char **);
}

#endif
