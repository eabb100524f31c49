#ifndef _SYCL_MODEL_LIBC_NETINET_TCP_H
#define _SYCL_MODEL_LIBC_NETINET_TCP_H

#include <sys/socket.h>

#define TCP_NODELAY 1
#define TCP_KEEPIDLE 4
#define TCP_QUICKACK 12
#define SOL_TCP 6

#endif
