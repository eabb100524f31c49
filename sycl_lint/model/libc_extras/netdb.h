#ifndef _SYCL_MODEL_LIBC_NETDB_H
#define _SYCL_MODEL_LIBC_NETDB_H

#include <netinet/in.h>

extern "C" {
#define h_addr h_addr_list[0]
#define AI_PASSIVE 1
#define AI_CANONNAME 2
#define NI_NUMERICHOST 1
#define NI_MAXHOST 1025
#define NI_MAXSERV 32
struct hostent { char *h_name, **h_aliases; int h_addrtype, h_length; char **h_addr_list; };
struct addrinfo {
  int ai_flags, ai_family, ai_socktype, ai_protocol;
  socklen_t ai_addrlen;
  sockaddr *ai_addr;
  char *ai_canonname;
  addrinfo *ai_next;
};
hostent *gethostbyname(const char *);
int getaddrinfo(const char *, const char *, const addrinfo *, addrinfo **);
int getnameinfo(const sockaddr *, socklen_t, char *, socklen_t, char *, socklen_t, int);
void freeaddrinfo(addrinfo *);
const char *gai_strerror(int);
}

#endif
