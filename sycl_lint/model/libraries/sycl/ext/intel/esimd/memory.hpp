// Stand-in for explicit SIMD's loads, stores, atomics and barriers.
#ifndef _SYCL_MODEL_SYCL_EXT_INTEL_ESIMD_MEMORY_HPP
#define _SYCL_MODEL_SYCL_EXT_INTEL_ESIMD_MEMORY_HPP

#include <sycl/ext/intel/esimd/simd.hpp>

namespace sycl::inline _V1::ext::intel::esimd {

#define _MODEL_MEMORY(load, store)                                                                                     \
  template <class T, int N, auto..., class... Args> simd<T, N> load(const Args &...) {}                                \
  template <class T = void, int = 0, auto..., class... Args> void store(const Args &...) {}
_MODEL_MEMORY(block_load, block_store) _MODEL_MEMORY(slm_block_load, slm_block_store)
_MODEL_MEMORY(gather, scatter) _MODEL_MEMORY(slm_gather, slm_scatter)
#undef _MODEL_MEMORY
template <class T, class Offset, int N, class... Rest> simd<T, N> gather(const T *, simd<Offset, N>, Rest...) {}
template <class T, class... Args> T scalar_load(const Args &...) {}
template <class T> T slm_scalar_load(std::uint32_t);
template <class T> void slm_scalar_store(std::uint32_t, T);
template <class T = void, int = 0, auto..., class... Args> void prefetch(const Args &...) {}
template <atomic_op, class T, int N, class... Args> simd<T, N> atomic_update(const Args &...) {}
template <atomic_op, class T, class Offset, int N, class... Rest>
simd<T, N> atomic_update(T *, simd<Offset, N>, const Rest &...) {}
template <std::uint32_t Bytes> void slm_init();
void slm_init(std::uint32_t bytes), barrier();
template <int Bytes> struct slm_allocator {
  int get_offset() const;
};
template <atomic_op, class T, int N, class... Args> simd<T, N> slm_atomic_update(const Args &...) {}
template <atomic_op, class T, int N, class... Rest>
simd<T, N> slm_atomic_update(simd<std::uint32_t, N>, simd<T, N>, const Rest &...) {}
template <class T, int N, class... Rest> simd<T, N> slm_gather(simd<std::uint32_t, N>, Rest...) {}
template <class T, class... Args> void scalar_store(const Args &...) {}
template <class T, int N, class... Rest> simd<T, N> mask_expand_load(const T *, simd_mask<N>, Rest...) {}
template <class T = void, int = 0, class... Args> void mask_compress_store(const Args &...) {}
using SurfaceIndex = unsigned;
template <class Accessor> SurfaceIndex get_surface_index(Accessor) {}

enum fence_mask : std::uint8_t {
  global_coherent_fence = 1, l2_flush_instructions = 2, l2_flush_texture_data = 4, l2_flush_constant_data = 8,
  l2_flush_rw_data = 16, local_barrier = 32, l1_flush_ro_data = 64,
};
enum class memory_kind : std::uint8_t { global, image = 2, local };
enum class fence_flush_op : std::uint8_t { none, evict, invalidate, clean = 4 };
enum class fence_scope : std::uint8_t { group, local, tile, gpu, gpus, system, system_acquire };
template <auto...> void fence();
template <std::uint8_t Count> void named_barrier_init();
template <bool Fence = true>
void named_barrier_signal(std::uint8_t id, std::uint8_t mode, std::uint32_t producers, std::uint32_t consumers);
void named_barrier_wait(std::uint8_t id);

enum class rgba_channel : std::uint8_t { R, G, B, A };
enum class rgba_channel_mask : std::uint8_t { R = 1, G, GR, B, BR, BG, BGR, A, AR, AG, AGR, AB, ABR, ABG, ABGR };
constexpr int get_num_channels_enabled(rgba_channel_mask mask) { return __builtin_popcount(int(mask)); }
constexpr int is_channel_enabled(rgba_channel_mask mask, rgba_channel channel) { return int(mask) >> int(channel) & 1; }
template <rgba_channel_mask Mask = rgba_channel_mask::ABGR, class Memory, class Offset, int N, class... Rest>
auto gather_rgba(Memory memory, simd<Offset, N>, Rest...)
    -> simd<std::decay_t<decltype(memory[0])>, N * get_num_channels_enabled(Mask)> {}
template <rgba_channel_mask = rgba_channel_mask::ABGR, class... Args> void scatter_rgba(const Args &...) {}
template <class T, int N, rgba_channel_mask Mask, class... Args>
simd<T, N * get_num_channels_enabled(Mask)> slm_gather_rgba(const Args &...) {}
template <class T, int N, rgba_channel_mask, class... Args> void slm_scatter_rgba(const Args &...) {}

/// The elements in a 2D block. A transformed one is padded to whole 32-bit columns and a power of two of them.
template <class T> constexpr int block_2d_length(int width, int height, int blocks, bool is_transformed) {
  if (!is_transformed) return width * height * blocks;
  int packed = 4 / sizeof(T), padded_width = 1;
  while (padded_width < width) padded_width *= 2;
  return padded_width * ((height + packed - 1) / packed * packed) * blocks;
}
template <class T, int Width, int Height = 1, int Blocks = 1, bool Transposed = false, bool Transformed = false,
          int N = block_2d_length<T>(Width, Height, Blocks, Transformed), class... Args>
simd<T, N> load_2d(const T *, const Args &...) {}
template <class T, int Width, auto..., class... Args> void store_2d(T *, const Args &...) {}
template <class T, int Width, auto..., class... Args> void prefetch_2d(const T *, const Args &...) {}
template <class T, int Rows, int Columns, class... Args> simd<T, Rows * Columns> media_block_load(const Args &...) {}
template <class T, int Rows, int Columns, class... Args> void media_block_store(const Args &...) {}

enum class raw_send_eot : std::uint8_t { not_eot, eot };
enum class raw_send_sendc : std::uint8_t { not_sendc, sendc };
// The forms that return nothing are read as those that do.
template <auto..., class T, int N, class... Rest> simd<T, N> raw_send(simd<T, N>, Rest...) {}
template <auto..., class T, int N, class... Rest> simd<T, N> raw_sends(simd<T, N>, Rest...) {}

} // namespace sycl::ext::intel::esimd

namespace sycl::inline _V1::ext::intel::experimental::esimd {

using intel::esimd::atomic_op, intel::esimd::block_2d_length, intel::esimd::cache_hint, intel::esimd::simd;
using intel::esimd::raw_send, intel::esimd::raw_sends;
enum class lsc_data_size : std::uint8_t { default_size, u8, u16, u32, u64, u8u32, u16u32, u16u32h };

template <class T, int N, auto..., class... Args> simd<T, N> lsc_block_load(const Args &...) {}
template <class T, int N, auto..., class... Args> simd<T, N> lsc_slm_block_load(const Args &...) {}
#define _MODEL_NO_RESULT(name) template <class T = void, auto..., class... Args> void name(const Args &...) {}
_MODEL_NO_RESULT(lsc_block_store) _MODEL_NO_RESULT(lsc_slm_block_store) _MODEL_NO_RESULT(lsc_scatter)
_MODEL_NO_RESULT(lsc_slm_scatter) _MODEL_NO_RESULT(lsc_prefetch) _MODEL_NO_RESULT(lsc_store_2d)
_MODEL_NO_RESULT(lsc_prefetch_2d)
#undef _MODEL_NO_RESULT

#define _MODEL_HINTS cache_hint = cache_hint::none, cache_hint = cache_hint::none
#define _MODEL_ELEMENTS int Elements = 1, lsc_data_size = lsc_data_size::default_size
template <class T, _MODEL_ELEMENTS, _MODEL_HINTS, int N, class Offset, class... Rest>
simd<T, N * Elements> lsc_gather(const T *, simd<Offset, N>, const Rest &...) {}
template <class T, _MODEL_ELEMENTS, _MODEL_HINTS, int N, class Accessor, class Offset, class... Rest,
          class = typename Accessor::value_type>
simd<T, N * Elements> lsc_gather(Accessor, simd<Offset, N>, const Rest &...) {}
template <class T, _MODEL_ELEMENTS, _MODEL_HINTS, int N = 1, class... Rest>
simd<T, N * Elements> lsc_gather(const T *, std::uint64_t offset, const Rest &...) {}
template <class T, _MODEL_ELEMENTS, int N, class... Rest>
simd<T, N * Elements> lsc_slm_gather(simd<std::uint32_t, N>, const Rest &...) {}
#undef _MODEL_ELEMENTS

template <atomic_op, class T, int N, auto..., class... Args> simd<T, N> lsc_atomic_update(const Args &...) {}
template <atomic_op, class T, int N, auto..., class Offset, class... Rest>
simd<T, N> lsc_atomic_update(T *, const simd<Offset, N> &, const Rest &...) {}
template <atomic_op, class T, int N, auto..., class... Rest>
simd<T, N> lsc_slm_atomic_update(simd<std::uint32_t, N>, const Rest &...) {}

template <class T, int Width, int Height, int Blocks> struct config_2d_mem_access {
  config_2d_mem_access();
  config_2d_mem_access(const T *, std::uint32_t width, std::uint32_t height, std::uint32_t pitch, int x, int y);
  T *get_data_pointer() const;
  std::uint32_t get_surface_width() const, get_surface_height() const, get_surface_pitch() const;
  int get_x() const, get_y() const;
  constexpr int get_width() const { return Width; }
  constexpr int get_height() const { return Height; }
  constexpr int get_number_of_blocks() const { return Blocks; }
  config_2d_mem_access &set_data_pointer(T *), &set_x(int), &set_y(int), &set_surface_pitch(std::uint32_t);
  config_2d_mem_access &set_surface_width(std::uint32_t), &set_surface_height(std::uint32_t);
};
#define _MODEL_BLOCK                                                                                                   \
  template <class T, int Width, int Height = 1, int Blocks = 1, bool Transposed = false, bool Transformed = false,     \
            _MODEL_HINTS, int N = block_2d_length<T>(Width, Height, Blocks, Transformed)>
_MODEL_BLOCK simd<T, N> lsc_load_2d(const T *, unsigned width, unsigned height, unsigned pitch, int x, int y);
_MODEL_BLOCK simd<T, N> lsc_load_2d(config_2d_mem_access<T, Width, Height, Blocks> &);
#undef _MODEL_BLOCK
#undef _MODEL_HINTS

enum class split_barrier_action : std::uint8_t { wait, signal };
template <split_barrier_action> void split_barrier();
template <std::uint8_t Count> std::uint8_t named_barrier_allocate();
template <class T> void wait(const T &) {}
std::int32_t get_hw_thread_id(), get_subdevice_id();

} // namespace sycl::ext::intel::experimental::esimd

#endif
