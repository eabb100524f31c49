#ifndef _SYCL_MODEL_LIBC_LINK_H
#define _SYCL_MODEL_LIBC_LINK_H

#include <dlfcn.h>
#include <elf.h>
#include <stddef.h>

extern "C" {
#define ElfW(type) Elf64_##type
struct link_map { Elf64_Addr l_addr; char *l_name; void *l_ld; link_map *l_next, *l_prev; };
struct dl_phdr_info { Elf64_Addr dlpi_addr; const char *dlpi_name; const Elf64_Phdr *dlpi_phdr; uint16_t dlpi_phnum; };
int dl_iterate_phdr(int (*)(dl_phdr_info *, size_t, void *), void *);
}

#endif
