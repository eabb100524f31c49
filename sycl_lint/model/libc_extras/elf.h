#ifndef _SYCL_MODEL_LIBC_ELF_H
#define _SYCL_MODEL_LIBC_ELF_H

#include <stdint.h>

extern "C" {
#define PT_LOAD 1
#define PT_DYNAMIC 2
typedef uint16_t Elf64_Half;
typedef uint32_t Elf64_Word;
typedef uint64_t Elf64_Addr, Elf64_Off, Elf64_Xword;
typedef struct {
  Elf64_Word p_type, p_flags;
  uint64_t p_offset, p_vaddr, p_paddr, p_filesz, p_memsz, p_align;
} Elf64_Phdr;
}

#endif
