#ifndef _SYCL_MODEL_LIBC_SPAWN_H
#define _SYCL_MODEL_LIBC_SPAWN_H

#include <sys/types.h>

extern "C" {
typedef struct { long __state[42]; } posix_spawnattr_t;
typedef struct { long __state[10]; } posix_spawn_file_actions_t;
int posix_spawn(pid_t *, const char *, const posix_spawn_file_actions_t *, const posix_spawnattr_t *, ...);
int posix_spawnp(pid_t *, const char *, const posix_spawn_file_actions_t *, const posix_spawnattr_t *, ...);
int posix_spawn_file_actions_init(posix_spawn_file_actions_t *);
int posix_spawn_file_actions_destroy(posix_spawn_file_actions_t *);
int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *, int, int);
}

#endif
