#ifndef _SYCL_MODEL_LIBC_EXTRAS_FTS_H
#define _SYCL_MODEL_LIBC_EXTRAS_FTS_H

#include <sys/stat.h>

extern "C" {
#define FTS_LOGICAL 2
#define FTS_NOCHDIR 4
#define FTS_PHYSICAL 16
#define FTS_D 1
#define FTS_DP 6
#define FTS_F 8
typedef struct { void *__state; } FTS;
typedef struct { char *fts_accpath, *fts_path, fts_name[1]; int fts_info, fts_level; struct stat *fts_statp; } FTSENT;
FTS *fts_open(char *const *, int, int (*)(const FTSENT **, const FTSENT **));
FTSENT *fts_read(FTS *);
int fts_close(FTS *);
}

#endif
