#ifndef _SYCL_MODEL_LIBC_STDIO_H
#define _SYCL_MODEL_LIBC_STDIO_H

#include <stdarg.h>
#include <sys/types.h>

extern "C" {
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define L_tmpnam 20
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
typedef struct _IO_FILE { int __state; } FILE;
typedef struct { long __position; } fpos_t;
extern FILE *stdin, *stdout, *stderr;

FILE *fopen(const char *, const char *), *fopen64(const char *, const char *), *fdopen(int, const char *);
FILE *freopen(const char *, const char *, FILE *), *popen(const char *, const char *), *tmpfile();
FILE *fmemopen(void *, size_t, const char *);
int fclose(FILE *), pclose(FILE *), fflush(FILE *), fileno(FILE *), feof(FILE *), ferror(FILE *);
int setvbuf(FILE *, char *, int, size_t), remove(const char *), rename(const char *, const char *);
void setbuf(FILE *, char *), setlinebuf(FILE *), clearerr(FILE *), rewind(FILE *), perror(const char *);
char *tmpnam(char *);

int printf(const char *, ...), fprintf(FILE *, const char *, ...), dprintf(int, const char *, ...);
int sprintf(char *, const char *, ...), snprintf(char *, size_t, const char *, ...);
int asprintf(char **, const char *, ...), vasprintf(char **, const char *, va_list);
int vprintf(const char *, va_list), vfprintf(FILE *, const char *, va_list);
int vsprintf(char *, const char *, va_list), vsnprintf(char *, size_t, const char *, va_list);
int scanf(const char *, ...), fscanf(FILE *, const char *, ...), sscanf(const char *, const char *, ...);
int vscanf(const char *, va_list), vfscanf(FILE *, const char *, va_list);
int vsscanf(const char *, const char *, va_list);

int fgetc(FILE *), getc(FILE *), getc_unlocked(FILE *), getchar(), ungetc(int, FILE *);
int fputc(int, FILE *), putc(int, FILE *), putchar(int), fputs(const char *, FILE *), puts(const char *);
char *fgets(char *, int, FILE *);
ssize_t getline(char **, size_t *, FILE *), getdelim(char **, size_t *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
int fseek(FILE *, long, int), fseeko(FILE *, off_t, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
long ftell(FILE *), ftello(FILE *);
int fseeko64(FILE *, off_t, int), putc_unlocked(int, FILE *), getchar_unlocked(), putchar_unlocked(int);
long ftello64(FILE *);
size_t fread_unlocked(void *, size_t, size_t, FILE *), fwrite_unlocked(const void *, size_t, size_t, FILE *);
void flockfile(FILE *), funlockfile(FILE *);
FILE *open_memstream(char **, size_t *);
char *tempnam(const char *, const char *);
}

#endif
