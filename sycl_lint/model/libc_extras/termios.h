#ifndef _SYCL_MODEL_LIBC_TERMIOS_H
#define _SYCL_MODEL_LIBC_TERMIOS_H

#include <sys/types.h>

extern "C" {
#define ISIG 1
#define ICANON 2
#define ECHO 8
#define VTIME 5
#define VMIN 6
#define TCSANOW 0
#define TCSADRAIN 1
#define TCSAFLUSH 2
#define TCIFLUSH 0
typedef unsigned tcflag_t, speed_t;
typedef unsigned char cc_t;
struct termios { tcflag_t c_iflag, c_oflag, c_cflag, c_lflag; cc_t c_line, c_cc[32]; speed_t c_ispeed, c_ospeed; };
int tcgetattr(int, termios *), tcsetattr(int, int, const termios *), tcflush(int, int), tcdrain(int);
void cfmakeraw(termios *);
}

#endif
