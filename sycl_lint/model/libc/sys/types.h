#ifndef _SYCL_MODEL_LIBC_SYS_TYPES_H
#define _SYCL_MODEL_LIBC_SYS_TYPES_H

#include <endian.h>
#include <stddef.h>
#include <stdint.h>

typedef long ssize_t, off_t, off64_t, time_t, clock_t, suseconds_t, blksize_t, blkcnt_t;
typedef int pid_t, clockid_t, key_t;
typedef unsigned uid_t, gid_t, id_t, mode_t, useconds_t;
typedef unsigned long dev_t, ino_t, nlink_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short ushort, u_short, u_int16_t;
typedef unsigned uint, u_int, u_int32_t;
typedef unsigned long ulong, u_long, u_int64_t;
typedef char *caddr_t;
typedef long loff_t, __off_t, __off64_t, __ssize_t, __time_t, __suseconds_t;
typedef int __pid_t;
typedef unsigned __uid_t, __mode_t, __useconds_t;
struct timespec { time_t tv_sec; long tv_nsec; };
struct timeval { time_t tv_sec; suseconds_t tv_usec; };

#endif
