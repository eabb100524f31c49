#ifndef _SYCL_MODEL_LIBC_ERROR_H
#define _SYCL_MODEL_LIBC_ERROR_H

extern "C" {
void error(int status, int number, const char *, ...);
void error_at_line(int status, int number, const char *file, unsigned line, const char *, ...);
extern unsigned error_message_count;
extern int error_one_per_line;
extern void (*error_print_progname)();
}

#endif
