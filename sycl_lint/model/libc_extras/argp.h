#ifndef _SYCL_MODEL_LIBC_ARGP_H
#define _SYCL_MODEL_LIBC_ARGP_H

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>

extern "C" {
#define OPTION_ARG_OPTIONAL 1
#define ARGP_KEY_ARG 0
#define ARGP_KEY_END 0x1000001
#define ARGP_KEY_NO_ARGS 0x1000002
#define ARGP_KEY_INIT 0x1000003
#define ARGP_ERR_UNKNOWN 7
typedef int error_t;
struct argp_option { const char *name; int key; const char *arg; int flags; const char *doc; int group; };
struct argp_state { int argc; char **argv; int next; unsigned flags, arg_num; void *input; char *name; };
struct argp {
  const argp_option *options;
  error_t (*parser)(int, char *, argp_state *);
  const char *args_doc, *doc;
  const struct argp_child *children;
  char *(*help_filter)(int, const char *, void *);
  const char *argp_domain;
};
extern const char *argp_program_version, *argp_program_bug_address;
error_t argp_parse(const argp *, int, char **, unsigned, int *, void *);
void argp_usage(const argp_state *), argp_error(const argp_state *, const char *, ...);
}

#endif
