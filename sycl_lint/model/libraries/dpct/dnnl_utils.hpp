// Stand-in for SYCLomatic's counterpart of cuDNN, without oneDNN's own names.
#ifndef _SYCL_MODEL_DPCT_DNNL_UTILS_HPP
#define _SYCL_MODEL_DPCT_DNNL_UTILS_HPP

#include <dpct/dpct.hpp>

namespace dpct::dnnl {

enum class memory_format_tag { nchw, nhwc, nchw_blocked };
enum class softmax_algorithm { normal, log };
enum class softmax_mode { instance, channel };
enum class batch_normalization_mode { per_activation, spatial };

#define _MODEL_METHOD(Result, name) template <class... Args> Result name(const Args &...) {}
#define _MODEL_DESCRIPTOR(name)                                                                                        \
  struct name##_desc {                                                                                                 \
    _MODEL_METHOD(void, set) _MODEL_METHOD(void, get) _MODEL_METHOD(void, get_forward_output_dim)                      \
    std::size_t get_size() const;                                                                                      \
  };
_MODEL_DESCRIPTOR(activation) _MODEL_DESCRIPTOR(lrn) _MODEL_DESCRIPTOR(pooling) _MODEL_DESCRIPTOR(convolution)
_MODEL_DESCRIPTOR(rnn) _MODEL_DESCRIPTOR(dropout)
#undef _MODEL_DESCRIPTOR
struct memory_desc_ext {
  _MODEL_METHOD(void, set) _MODEL_METHOD(void, get)
  std::size_t get_size() const;
};

struct engine_ext {
  void create_engine(), set_queue(sycl::queue *);
  sycl::queue *get_queue() const;
#define _MODEL_OPERATION(name) _MODEL_METHOD(void, name) _MODEL_METHOD(sycl::event, async_##name)
#define _MODEL_LAYER(name) _MODEL_OPERATION(name##_forward) _MODEL_OPERATION(name##_backward)
_MODEL_LAYER(activation) _MODEL_LAYER(pooling) _MODEL_LAYER(softmax) _MODEL_LAYER(lrn) _MODEL_LAYER(rnn)
_MODEL_LAYER(dropout)
_MODEL_OPERATION(fill) _MODEL_OPERATION(reorder) _MODEL_OPERATION(scale) _MODEL_OPERATION(sum) _MODEL_OPERATION(binary)
_MODEL_OPERATION(reduction) _MODEL_OPERATION(convolution_forward) _MODEL_OPERATION(convolution_backward_data)
_MODEL_OPERATION(convolution_backward_weight) _MODEL_OPERATION(convolution_backward_bias)
_MODEL_OPERATION(batch_normalization_forward_inference) _MODEL_OPERATION(batch_normalization_forward_training)
_MODEL_OPERATION(batch_normalization_backward)
#undef _MODEL_LAYER
#undef _MODEL_OPERATION
};
#undef _MODEL_METHOD

} // namespace dpct::dnnl

#endif
