// Stand-in for SYCLomatic's counterparts of CUDA's textures and arrays.
#ifndef _SYCL_MODEL_DPCT_IMAGE_HPP
#define _SYCL_MODEL_DPCT_IMAGE_HPP

#include <migration_model/runtime.hpp>

namespace dpct {

enum class image_channel_data_type { signed_int, unsigned_int, fp };
enum class image_data_type { matrix, linear, pitch, unsupport };

struct image_channel {
  template <class... Args> image_channel(Args...) {}
  template <class T> static image_channel create() {}
};

struct image_matrix {
  template <int Dimensions> image_matrix(image_channel, sycl::range<Dimensions>);
  migration_model::pitched_data to_pitched_data();
};
using image_matrix_p = image_matrix *;

struct image_data {
  void set_data(...), set_data_type(image_data_type), set_data_ptr(void *), set_channel(image_channel);
  void set_x(std::size_t), set_y(std::size_t), set_pitch(std::size_t);
};
struct sampling_info {
  void set(...), set_coordinate_normalization_mode(int);
};

struct image_wrapper_base : sampling_info {
  void attach(...), detach(), set_channel(image_channel), create_image(sycl::queue &);
  sycl::sampler get_sampler();
};
using image_wrapper_base_p = image_wrapper_base *;
image_wrapper_base_p create_image_wrapper(image_data, sampling_info);

template <class T, int Dimensions, bool IsArray = false> struct image_wrapper : image_wrapper_base {
  struct accessor_t {};
  template <class... Args> accessor_t get_access(sycl::handler &, Args &&...) {}
};
template <class T, int Dimensions, bool IsArray = false> struct image_accessor_ext {
  template <class Accessor> image_accessor_ext(sycl::sampler, Accessor) {}
  template <class... Coordinates> T read(Coordinates...) const {}
};

} // namespace dpct

#endif
