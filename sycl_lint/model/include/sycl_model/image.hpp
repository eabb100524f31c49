// Images and samplers: those of SYCL 1.2.1, and the sampled and unsampled images of SYCL 2020.
#ifndef _SYCL_MODEL_IMAGE_HPP
#define _SYCL_MODEL_IMAGE_HPP

namespace sycl::inline _V1 {

enum class image_channel_order {
  a, r, rx, rg, rgx, ra, rgb, rgbx, rgba, argb, bgra, intensity, luminance, abgr, ext_oneapi_srgba,
};
enum class image_channel_type {
  snorm_int8, snorm_int16, unorm_int8, unorm_int16, unorm_short_565, unorm_short_555, unorm_int_101010,
  signed_int8, signed_int16, signed_int32, unsigned_int8, unsigned_int16, unsigned_int32, fp16, fp32,
};
enum class image_format {
  r8g8b8a8_unorm, r16g16b16a16_unorm, r8g8b8a8_sint, r16g16b16a16_sint, r32b32g32a32_sint, r8g8b8a8_uint,
  r16g16b16a16_uint, r32b32g32a32_uint, r16b16g16a16_sfloat, r32g32b32a32_sfloat, b8g8r8a8_unorm,
};
enum class addressing_mode { mirrored_repeat, repeat, clamp_to_edge, clamp, none, ext_oneapi_clamp_to_border = clamp };
enum class filtering_mode { nearest, linear };
enum class coordinate_normalization_mode { normalized, unnormalized };
enum class image_target { device, host_task };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

class sampler : public detail::shared_handle<sampler>, public detail::has_properties {
public:
  sampler(coordinate_normalization_mode, addressing_mode, filtering_mode, const property_list & = {});
  addressing_mode get_addressing_mode() const;
  filtering_mode get_filtering_mode() const;
  coordinate_normalization_mode get_coordinate_normalization_mode() const;
};

using image_allocator = buffer_allocator<byte>;

namespace detail::base {
template <int Dimensions> class image_base : public shared_handle<image_base<Dimensions>>, public has_properties {
public:
  range<Dimensions> get_range() const;
  range<Dimensions == 1 ? 1 : Dimensions - 1> get_pitch() const;
  std::size_t size() const, byte_size() const, get_size() const, get_count() const;
  template <class Destination = std::nullptr_t> void set_final_data(Destination = nullptr) {}
  void set_write_back(bool = true);
  image_allocator get_allocator() const;
};

template <class T, int Dimensions> class image_access : public has_properties {
  void *state[4];

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  template <class... Rest> image_access(image_base<Dimensions> &, Rest &&...) {}
  template <class Coordinates> T read(const Coordinates &) const {}
  template <class Coordinates> T read(const Coordinates &, const sampler &) const {}
  template <class Coordinates> void write(const Coordinates &, const T &) const {}
  range<Dimensions> get_range() const {}
  std::size_t size() const {}
  std::size_t get_count() const {}
};
} // namespace detail::base

#define _MODEL_IMAGE_ACCESS using detail::image_access<T, Dimensions>::image_access;
template <class T, int Dimensions, access_mode Mode, access::placeholder Placeholder>
struct accessor<T, Dimensions, Mode, target::image, Placeholder> : detail::image_access<T, Dimensions> {
  _MODEL_IMAGE_ACCESS
};
template <class T, int Dimensions, access_mode Mode, access::placeholder Placeholder>
struct accessor<T, Dimensions, Mode, target::host_image, Placeholder> : detail::image_access<T, Dimensions> {
  _MODEL_IMAGE_ACCESS
};
template <class T, int Dimensions, access_mode Mode, image_target = image_target::device>
struct unsampled_image_accessor : detail::image_access<T, Dimensions> { _MODEL_IMAGE_ACCESS };
template <class T, int Dimensions, image_target = image_target::device>
struct sampled_image_accessor : detail::image_access<T, Dimensions> { _MODEL_IMAGE_ACCESS };
template <class T, int Dimensions = 1, access_mode Mode = access_mode::read_write>
struct host_unsampled_image_accessor : detail::image_access<T, Dimensions> { _MODEL_IMAGE_ACCESS };
template <class T, int Dimensions>
struct host_sampled_image_accessor : detail::image_access<T, Dimensions> { _MODEL_IMAGE_ACCESS };
#undef _MODEL_IMAGE_ACCESS

template <int Dimensions = 1, class Allocator = image_allocator> class image : public detail::image_base<Dimensions> {
public:
  template <class... Rest> image(image_channel_order, image_channel_type, const range<Dimensions> &, Rest...);
  template <class Host, class... Rest>
  image(Host, image_channel_order, image_channel_type, const range<Dimensions> &, Rest...) {}
  template <class T, access_mode Mode> accessor<T, Dimensions, Mode, target::image> get_access(handler &);
  template <class T, access_mode Mode> accessor<T, Dimensions, Mode, target::host_image> get_access();
};

template <backend Backend, int Dimensions = 1, class Allocator = image_allocator>
image<Dimensions, Allocator> make_image(detail::native_input, const context &, event = {}) {}

template <int Dimensions = 1, class Allocator = image_allocator>
class unsampled_image : public detail::image_base<Dimensions> {
public:
  template <class... Rest> unsampled_image(image_format, const range<Dimensions> &, Rest...);
  template <class Host, class... Rest> unsampled_image(Host, image_format, const range<Dimensions> &, Rest...) {}
  template <class T, access_mode Mode = access_mode::read_write, image_target Target = image_target::device>
  unsampled_image_accessor<T, Dimensions, Mode, Target> get_access(handler &, const property_list & = {});
  template <class T, access_mode Mode = access_mode::read_write>
  host_unsampled_image_accessor<T, Dimensions, Mode> get_host_access(const property_list & = {});
};

template <int Dimensions = 1, class Allocator = image_allocator>
class sampled_image : public detail::image_base<Dimensions> {
public:
  template <class Host, class... Rest>
  sampled_image(Host, image_format, image_sampler, const range<Dimensions> &, Rest...) {}
  template <class T, image_target Target = image_target::device>
  sampled_image_accessor<T, Dimensions, Target> get_access(handler &, const property_list & = {});
  template <class T> host_sampled_image_accessor<T, Dimensions> get_host_access(const property_list & = {});
};

} // namespace sycl

#endif
