#ifndef _SYCL_MODEL_LIBC_SIGNAL_H
#define _SYCL_MODEL_LIBC_SIGNAL_H

#include <sys/types.h>

extern "C" {
#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGBUS 7
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 10
#define SIGSEGV 11
#define SIGUSR2 12
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define SIG_DFL ((sighandler_t)0)
#define SIG_IGN ((sighandler_t)1)
#define SIG_ERR ((sighandler_t)-1)
#define SA_SIGINFO 4
#define SA_RESTART 0x10000000
typedef int sig_atomic_t;
typedef void (*sighandler_t)(int);
typedef struct { unsigned long __bits[16]; } sigset_t;
typedef struct { int si_signo, si_code; void *si_addr; } siginfo_t;
struct sigaction {
  sighandler_t sa_handler;
  void (*sa_sigaction)(int, siginfo_t *, void *);
  sigset_t sa_mask;
  int sa_flags;
};
sighandler_t signal(int, sighandler_t);
int raise(int), kill(pid_t, int), sigemptyset(sigset_t *), sigaddset(sigset_t *, int);
int sigaction(int, const struct sigaction *, struct sigaction *);
#define SIGCHLD 17
#define SIGCONT 18
#define SIGSTOP 19
#define SIGTSTP 20
#define SIGPROF 27
#define SIGWINCH 28
#define SIG_BLOCK 0
#define SIG_UNBLOCK 1
#define SIG_SETMASK 2
#define SA_ONSTACK 0x08000000
#define SA_RESETHAND 0x80000000
int sigfillset(sigset_t *), sigdelset(sigset_t *, int), sigwait(const sigset_t *, int *);
int sigprocmask(int, const sigset_t *, sigset_t *), pthread_sigmask(int, const sigset_t *, sigset_t *);
}

#endif
