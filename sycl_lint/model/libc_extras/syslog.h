#ifndef _SYCL_MODEL_LIBC_SYSLOG_H
#define _SYCL_MODEL_LIBC_SYSLOG_H

#include <stdarg.h>

extern "C" {
#define LOG_EMERG 0
#define LOG_ALERT 1
#define LOG_CRIT 2
#define LOG_ERR 3
#define LOG_WARNING 4
#define LOG_NOTICE 5
#define LOG_INFO 6
#define LOG_DEBUG 7
#define LOG_PID 1
#define LOG_CONS 2
#define LOG_NDELAY 8
#define LOG_PERROR 32
#define LOG_USER 8
#define LOG_DAEMON 24
#define LOG_LOCAL0 128
void openlog(const char *, int, int), closelog(), syslog(int, const char *, ...), vsyslog(int, const char *, va_list);
int setlogmask(int);
}

#endif
