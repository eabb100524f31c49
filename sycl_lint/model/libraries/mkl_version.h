// The version of oneMKL that the stand-ins describe.
#ifndef _SYCL_MODEL_MKL_VERSION_H
#define _SYCL_MODEL_MKL_VERSION_H

#define __INTEL_MKL_BUILD_DATE 20251007
#define __INTEL_MKL__ 2025
#define __INTEL_MKL_MINOR__ 0
#define __INTEL_MKL_UPDATE__ 3
#define __INTEL_MKL_PATCH__ 0
#define INTEL_MKL_VERSION 20250300

#endif
