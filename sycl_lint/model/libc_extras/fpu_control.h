#ifndef _SYCL_MODEL_LIBC_FPU_CONTROL_H
#define _SYCL_MODEL_LIBC_FPU_CONTROL_H

extern "C" {
#define _FPU_DEFAULT 0x37f
#define _FPU_EXTENDED 0x300
#define _FPU_DOUBLE 0x200
#define _FPU_SINGLE 0
#define _FPU_GETCW(word) ((word)=_FPU_DEFAULT)
#define _FPU_SETCW(word) ((void)(word))
typedef unsigned short fpu_control_t;
}

#endif
