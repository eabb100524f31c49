#ifndef _SYCL_MODEL_LIBC_AIO_H
#define _SYCL_MODEL_LIBC_AIO_H

#include <time.h>

extern "C" {
struct aiocb { int aio_fildes; volatile void *aio_buf; size_t aio_nbytes; off_t aio_offset; };
int aio_read(aiocb *), aio_write(aiocb *), aio_error(const aiocb *);
int aio_suspend(const aiocb *const *, int, const timespec *);
ssize_t aio_return(aiocb *);
}

#endif
