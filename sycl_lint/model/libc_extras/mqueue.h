#ifndef _SYCL_MODEL_LIBC_EXTRAS_MQUEUE_H
#define _SYCL_MODEL_LIBC_EXTRAS_MQUEUE_H

#include <fcntl.h>

extern "C" {
typedef int mqd_t;
struct mq_attr { long mq_flags, mq_maxmsg, mq_msgsize, mq_curmsgs; };
mqd_t mq_open(const char *, int, ...);
int mq_close(mqd_t), mq_unlink(const char *), mq_send(mqd_t, const char *, size_t, unsigned);
ssize_t mq_receive(mqd_t, char *, size_t, unsigned *);
}

#endif
