#ifndef _SYCL_MODEL_LIBC_UNISTD_H
#define _SYCL_MODEL_LIBC_UNISTD_H

#include <sys/types.h>

extern "C" {
#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4
#define _POSIX_VERSION 200809L
#define _POSIX_TIMERS 200809L
#define _SC_CLK_TCK 2
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE 30
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84
#define _SC_PHYS_PAGES 85
#define _SC_AVPHYS_PAGES 86
extern char *optarg, **environ;
extern int optind, opterr, optopt;
int getopt(int, char *const *, const char *);

ssize_t read(int, void *, size_t), write(int, const void *, size_t), readlink(const char *, char *, size_t);
ssize_t pread(int, void *, size_t, off_t), pwrite(int, const void *, size_t, off_t);
off_t lseek(int, off_t, int);
int close(int), dup(int), dup2(int, int), pipe(int *), fsync(int), ftruncate(int, off_t), isatty(int);
int access(const char *, int), unlink(const char *), rmdir(const char *), chdir(const char *);
int symlink(const char *, const char *), gethostname(char *, size_t), getpagesize(), usleep(useconds_t);
int execv(const char *, char *const *), execvp(const char *, char *const *), execlp(const char *, const char *, ...);
int pause(), execve(const char *, char *const *, char *const *);
void sync();
char *getcwd(char *, size_t), *getlogin();
unsigned sleep(unsigned), alarm(unsigned);
pid_t fork(), getpid(), getppid(), gettid();
uid_t getuid(), geteuid();
long sysconf(int), syscall(long, ...);
__attribute__((noreturn)) void _exit(int);
#define _SC_OPEN_MAX 4
#define _SC_HOST_NAME_MAX 180
#define _SC_LEVEL1_DCACHE_SIZE 188
#define _SC_LEVEL1_DCACHE_LINESIZE 190
#define _SC_LEVEL2_CACHE_SIZE 191
#define _SC_LEVEL3_CACHE_SIZE 194
int execl(const char *, const char *, ...), link(const char *, const char *), truncate(const char *, off_t);
int fdatasync(int), pipe2(int *, int), nice(int), getlogin_r(char *, size_t), chown(const char *, uid_t, gid_t);
off_t lseek64(int, off_t, int);
gid_t getgid(), getegid();
pid_t setsid(), vfork();
long gethostid(), pathconf(const char *, int);
char *get_current_dir_name(), *ttyname(int);
void *sbrk(intptr_t);
}

#endif
