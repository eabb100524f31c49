#ifndef _SYCL_MODEL_LIBC_NET_IF_H
#define _SYCL_MODEL_LIBC_NET_IF_H

#include <sys/socket.h>

extern "C" {
#define IFNAMSIZ 16
#define IF_NAMESIZE 16
#define IFF_UP 1
#define IFF_LOOPBACK 8
unsigned if_nametoindex(const char *);
}

#endif
