// The root of the model. It is precompiled, and every parsed file sees it before its own first line.
#ifndef _SYCL_MODEL_SYCL_MODEL_HPP
#define _SYCL_MODEL_SYCL_MODEL_HPP

#include "sycl_model/standard_library.hpp"
#include "sycl_model/libstdcxx.hpp"

// In order of dependency: the parts include nothing themselves.
#include "sycl_model/macros.hpp"
#include "sycl_model/core.hpp"
#include "sycl_model/adaptivecpp_members.hpp"
#include "sycl_model/aspect.hpp"
#include "sycl_model/architecture.hpp"
#include "sycl_model/half.hpp"
#include "sycl_model/vector.hpp"
#include "sycl_model/range.hpp"
#include "sycl_model/pointer.hpp"
#include "sycl_model/math.hpp"
#include "sycl_model/atomic.hpp"
#include "sycl_model/functional.hpp"
#include "sycl_model/properties.hpp"
#include "sycl_model/group.hpp"
#include "sycl_model/group_algorithm.hpp"
#include "sycl_model/info.hpp"
#include "sycl_model/device.hpp"
#include "sycl_model/kernel_bundle.hpp"
#include "sycl_model/buffer.hpp"
#include "sycl_model/reduction.hpp"
#include "sycl_model/launch.hpp"
#include "sycl_model/queue.hpp"
#include "sycl_model/usm.hpp"
#include "sycl_model/interop.hpp"
#include "sycl_model/stream.hpp"
#include "sycl_model/image.hpp"
#include "sycl_model/oneapi_group.hpp"
#include "sycl_model/oneapi_memory.hpp"
#include "sycl_model/oneapi_graph.hpp"
#include "sycl_model/oneapi_enqueue.hpp"
#include "sycl_model/oneapi_math.hpp"
#include "sycl_model/oneapi_matrix.hpp"
#include "sycl_model/oneapi_bindless_image.hpp"
#include "sycl_model/intel_math.hpp"
#include "sycl_model/spirv.hpp"
#include "sycl_model/warm_up.hpp"

#undef _MODEL_ADAPTIVECPP_HANDLE
#undef _MODEL_ADAPTIVECPP_DEVICE
#undef _MODEL_ADAPTIVECPP_CUSTOM
#undef _MODEL_ADAPTIVECPP_COMMANDS
#undef _MODEL_ADAPTIVECPP_HANDLER
#undef _MODEL_ADAPTIVECPP_QUEUE
#undef _MODEL_ADAPTIVECPP_BUFFER

namespace cl {
namespace sycl = ::sycl;
}

#endif
