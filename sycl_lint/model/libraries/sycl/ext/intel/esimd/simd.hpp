// Stand-in for explicit SIMD's vectors. A view of a vector is a reference to a vector.
#ifndef _SYCL_MODEL_SYCL_EXT_INTEL_ESIMD_SIMD_HPP
#define _SYCL_MODEL_SYCL_EXT_INTEL_ESIMD_SIMD_HPP

#define SYCL_ESIMD_KERNEL
#define SYCL_ESIMD_FUNCTION
#define ESIMD_INLINE inline
#define ESIMD_NOINLINE
#define ESIMD_PRIVATE
#define ESIMD_REGISTER(n)
#define ESIMD_NODEBUG
#define __ESIMD_NS sycl::ext::intel::esimd
#define __ESIMD_ENS sycl::ext::intel::experimental::esimd
#define __ESIMD_XMX_NS sycl::ext::intel::esimd::xmx

namespace sycl::inline _V1::ext::intel::esimd {

struct element_aligned_tag {};
struct vector_aligned_tag {};
template <std::size_t> struct overaligned_tag {};
inline constexpr element_aligned_tag element_aligned{};
inline constexpr vector_aligned_tag vector_aligned{};
template <std::size_t N> inline constexpr overaligned_tag<N> overaligned{};
struct saturation_on_tag {};
struct saturation_off_tag {};
inline constexpr saturation_on_tag saturation_on{};
inline constexpr saturation_off_tag saturation_off{};
enum class cache_hint { none, uncached, cached, write_back, write_through, streaming, read_invalidate, const_cached };
enum class atomic_op {
  add, sub, inc, dec, umin, umax, xchg, cmpxchg, bit_and, bit_or, bit_xor, smin, smax, fmax, fmin, fcmpxchg, fadd, fsub,
  load, store, fcmpwr = fcmpxchg,
};
namespace native::lsc { using esimd::atomic_op; }
enum class cache_level { L1 = 1, L2, L3 };
using uchar = unsigned char;
using ::uint, ::ushort;
using oneapi::experimental::alignment, oneapi::experimental::properties;
template <cache_hint Hint> inline constexpr std::integral_constant<cache_hint, Hint> cache_hint_L1{};
template <cache_hint Hint> inline constexpr std::integral_constant<cache_hint, Hint> cache_hint_L2{};
template <cache_hint Hint> inline constexpr std::integral_constant<cache_hint, Hint> cache_hint_L3{};

template <class T, int N> class simd;
template <int N> using simd_mask = simd<unsigned short, N>;

template <class T, int Rows, int Columns> struct simd_2d : simd<T, Rows * Columns> {
  using simd<T, Rows * Columns>::operator=;
  simd<T, Columns> &row(int);
  simd<T, Rows> &column(int);
  using simd<T, Rows * Columns>::select;
  static constexpr int getSizeX() { return Columns; }
  static constexpr int getSizeY() { return Rows; }
  template <int R, int RowStride, int C, int ColumnStride> simd_2d<T, R, C> &select(int = 0, int = 0);
};

template <class T, int N> class simd {
  T elements[N];

public:
  using element_type = T;
  using raw_element_type = T;
  using value_type = simd;
  using raw_vector_type = simd;
  static constexpr int length = N;

  simd() = default;
  template <class First, class... Rest> simd(const First &, const Rest &...) {}
  simd(std::initializer_list<T>);
  operator sycl::detail::only_if<N == 1, T>() const;

  T &operator[](int);
  T operator[](int) const;
  template <int Size> simd<T, Size> operator[](const simd<std::uint16_t, Size> &) const;
  simd &data() const, &data_ref();
  template <int Size, class... Rest> void iupdate(const simd<std::uint16_t, Size> &, const Rest &...) {}
  template <int Size, int Stride> simd<T, Size> &select(int offset = 0) const;
  template <int Size> simd<T, Size> iselect(const simd<std::uint16_t, Size> &) const;
  template <class U> simd<U, N * sizeof(T) / sizeof(U)> &bit_cast_view() const;
  template <class U, int Rows, int Columns> simd_2d<U, Rows, Columns> &bit_cast_view() const;
  template <int Times> simd<T, Times * N> replicate() const;
  template <int Times, int Width> simd<T, Times * Width> replicate_w(int) const;
  template <int Times, int Stride, int Width> simd<T, Times * Width> replicate_vs_w(int) const;
  template <int Times, int Stride, int Width, int Step> simd<T, Times * Width> replicate_vs_w_hs(int) const;
  simd read() const, &write(const simd &);
  void merge(const simd &, const simd_mask<N> &), merge(const simd &, const simd &, const simd_mask<N> &);
  std::uint16_t any() const, all() const;
  template <class... Args> void copy_from(const Args &...) {}
  template <class... Args> void copy_to(const Args &...) const {}
  simd operator+() const, operator-() const, operator~() const, &operator++(), &operator--();
  simd operator++(int), operator--(int);
  simd_mask<N> operator!() const;
};

template <class A, class B> using computed = decltype(std::declval<A>() + std::declval<B>());
template <class A, class B> using compared = unsigned short;
template <class T> using if_scalar = sycl::detail::if_scalar<T, float>;

#define _MODEL_BINARY(op, Element)                                                                                     \
  template <class A, class B, int N> simd<Element<A, B>, N> operator op(const simd<A, N> &, const simd<B, N> &);       \
  template <class A, class B, int N, if_scalar<B> = 0> simd<Element<A, B>, N> operator op(const simd<A, N> &, B) {}    \
  template <class A, class B, int N, if_scalar<A> = 0> simd<Element<A, B>, N> operator op(A, const simd<B, N> &) {}
#define _MODEL_ARITHMETIC(op)                                                                                          \
  _MODEL_BINARY(op, computed)                                                                                          \
  template <class T, int N, class Other> simd<T, N> &operator op##=(simd<T, N> &, const Other &) {}
_MODEL_ARITHMETIC(+) _MODEL_ARITHMETIC(-) _MODEL_ARITHMETIC(*) _MODEL_ARITHMETIC(/) _MODEL_ARITHMETIC(%)
_MODEL_ARITHMETIC(&) _MODEL_ARITHMETIC(|) _MODEL_ARITHMETIC(^) _MODEL_ARITHMETIC(<<) _MODEL_ARITHMETIC(>>)
_MODEL_BINARY(==, compared) _MODEL_BINARY(!=, compared) _MODEL_BINARY(<, compared) _MODEL_BINARY(>, compared)
_MODEL_BINARY(<=, compared) _MODEL_BINARY(>=, compared) _MODEL_BINARY(&&, compared) _MODEL_BINARY(||, compared)
#undef _MODEL_ARITHMETIC
#undef _MODEL_BINARY

namespace info::device {
struct has_2d_block_io_support { using return_type = bool; };
}

} // namespace sycl::ext::intel::esimd

#endif
