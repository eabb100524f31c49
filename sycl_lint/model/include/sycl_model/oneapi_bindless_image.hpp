// sycl_ext_oneapi_bindless_images. The host functions accept any arguments: nothing about a kernel depends on them.
#ifndef _SYCL_MODEL_ONEAPI_BINDLESS_IMAGE_HPP
#define _SYCL_MODEL_ONEAPI_BINDLESS_IMAGE_HPP

namespace sycl::inline _V1::ext::oneapi::experimental {

enum class image_type { standard, mipmap, array, cubemap, gather };
enum class cubemap_filtering_mode { disjointed, seamless };

struct image_descriptor {
  std::size_t width, height, depth;
  unsigned num_channels;
  image_channel_type channel_type;
  image_type type;
  unsigned num_levels, array_size;

  image_descriptor();
#define _MODEL_DESCRIPTOR(Dimensions)                                                                                  \
  image_descriptor(range<Dimensions>, unsigned channels, image_channel_type, image_type = image_type::standard,        \
                   unsigned levels = 1, unsigned array_size = 1);
  _MODEL_DESCRIPTOR(1) _MODEL_DESCRIPTOR(2) _MODEL_DESCRIPTOR(3)
#undef _MODEL_DESCRIPTOR
  image_descriptor get_mip_level_desc(unsigned) const;
  void verify() const;
};

struct bindless_image_sampler {
  bindless_image_sampler();
  template <class Addressing, class... Rest>
  bindless_image_sampler(Addressing, coordinate_normalization_mode, filtering_mode, Rest...);
  addressing_mode addressing[3];
  coordinate_normalization_mode coordinate;
  filtering_mode filtering, mipmap_filtering;
  float min_mipmap_level_clamp, max_mipmap_level_clamp, max_anisotropy;
  cubemap_filtering_mode cubemap_filtering;
};

struct unsampled_image_handle { std::uint64_t raw_handle; };
struct sampled_image_handle { std::uint64_t raw_handle; };
struct image_mem_handle { std::uint64_t raw_handle; };

class image_mem {
public:
  image_mem();
  image_mem(const image_descriptor &, const queue &);
  image_mem(const image_descriptor &, const device &, const context &);
  image_mem_handle get_handle() const, get_mip_level_mem_handle(unsigned) const;
  const image_descriptor &get_descriptor() const;
  range<3> get_range() const;
  image_channel_type get_channel_type() const;
  unsigned get_num_channels() const;
  image_type get_type() const;
  const device &get_device() const;
  const context &get_context() const;
};

template <class... Args> image_mem_handle alloc_image_mem(const image_descriptor &, const Args &...);
template <class... Args> void free_image_mem(image_mem_handle, const Args &...);
template <class... Args> void *pitched_alloc_device(std::size_t *pitch, const Args &...);
template <class... Args> void destroy_image_handle(const Args &...);
template <class... Args>
std::conditional_t<(__is_same(Args, bindless_image_sampler) || ...), sampled_image_handle, unsampled_image_handle>
create_image(const Args &...);

template <class... Args> range<3> get_image_range(image_mem_handle, const Args &...);
template <class... Args> image_channel_type get_image_channel_type(image_mem_handle, const Args &...);
template <class... Args> unsigned get_image_num_channels(image_mem_handle, const Args &...);
template <class... Args> image_mem_handle get_mip_level_mem_handle(image_mem_handle, const Args &...);

enum class external_mem_handle_type {
  opaque_fd,
  win32_nt_handle,
  win32_nt_dx12_resource,
  dma_buf,
  win32_nt_dx11_resource,
};
enum class external_semaphore_handle_type {
  opaque_fd,
  win32_nt_handle,
  win32_nt_dx12_fence,
  timeline_fd,
  timeline_win32_nt_handle,
  win32_nt_dx11_fence,
};
struct resource_fd { int file_descriptor; };
struct resource_win32_handle { void *handle; };
struct external_mem { void *raw_handle; };
struct external_semaphore { void *raw_handle; };
template <class Resource> struct external_mem_descriptor {
  Resource external_resource;
  external_mem_handle_type handle_type;
  std::size_t size_in_bytes;
};
template <class Resource> struct external_semaphore_descriptor {
  Resource external_resource;
  external_semaphore_handle_type handle_type;
};
template <class... Args> external_mem import_external_memory(const Args &...);
template <class... Args> external_semaphore import_external_semaphore(const Args &...);
template <class... Args> image_mem_handle map_external_image_memory(external_mem, const Args &...);
template <class... Args> void *map_external_linear_memory(external_mem, const Args &...);
template <class... Args> void unmap_external_image_memory(const Args &...);
template <class... Args> void unmap_external_linear_memory(const Args &...);
template <class... Args> void release_external_memory(const Args &...);
template <class... Args> void release_external_semaphore(const Args &...);

#define _MODEL_READ(name) template <class T, class Hint = T, class Handle, class... Args> T name(Handle, Args...) {}
_MODEL_READ(fetch_image) _MODEL_READ(sample_image) _MODEL_READ(sample_mipmap) _MODEL_READ(gather_image)
_MODEL_READ(fetch_image_array) _MODEL_READ(sample_image_array) _MODEL_READ(fetch_cubemap) _MODEL_READ(sample_cubemap)
#undef _MODEL_READ
template <class T, class At> void write_image(unsampled_image_handle, const At &, const T &) {}
template <class T, class At> void write_image_array(unsampled_image_handle, const At &, unsigned layer, const T &) {}
template <class T> void write_cubemap(unsampled_image_handle, const int2 &, int face, const T &) {}

} // namespace sycl::ext::oneapi::experimental

#endif
