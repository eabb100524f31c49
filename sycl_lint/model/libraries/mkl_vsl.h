#include <mkl.h>
