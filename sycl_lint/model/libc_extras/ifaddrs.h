#ifndef _SYCL_MODEL_LIBC_IFADDRS_H
#define _SYCL_MODEL_LIBC_IFADDRS_H

#include <sys/socket.h>

extern "C" {
struct ifaddrs { ifaddrs *ifa_next; char *ifa_name; unsigned ifa_flags; sockaddr *ifa_addr, *ifa_netmask; };
int getifaddrs(ifaddrs **);
void freeifaddrs(ifaddrs *);
}

#endif
