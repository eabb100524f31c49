// Stand-in for explicit SIMD's matrix products.
#ifndef _SYCL_MODEL_SYCL_EXT_INTEL_ESIMD_XMX_DPAS_HPP
#define _SYCL_MODEL_SYCL_EXT_INTEL_ESIMD_XMX_DPAS_HPP

#include <sycl/ext/intel/esimd/simd.hpp>

namespace sycl::inline _V1::ext::intel::experimental::esimd {

class tfloat32 {
  float value;

public:
  tfloat32() = default;
  tfloat32(float);
  operator float() const;
};

} // namespace sycl::ext::intel::experimental::esimd

namespace sycl::inline _V1::ext::intel::esimd::xmx {

enum class dpas_argument_type { Invalid, u1, s1, u2, s2, u4, s4, u8, s8, bf16, fp16, tf32 = 12 };

template <class T> constexpr int operand_bits(dpas_argument_type precision) {
  constexpr int bits[] = {8 * sizeof(T), 1, 1, 2, 2, 4, 4, 8, 8, 16, 16, 0, 32};
  return bits[int(precision)];
}

/// The elements of a product, from those of its right operand, whose rows number `depth` times a channel's operations.
template <class B, class A>
constexpr int product_length(int depth, int repeats, int b_length, dpas_argument_type b, dpas_argument_type a) {
  int b_bits = operand_bits<B>(b), operations = std::min(8, 32 / std::max(b_bits, operand_bits<A>(a)));
  return repeats * b_length * 8 * sizeof(B) / b_bits / (depth * operations);
}

// Invalid stands for the precision of the operand's own type.
#define _MODEL_PRECISIONS                                                                                              \
  dpas_argument_type OfB = dpas_argument_type::Invalid, dpas_argument_type OfA = dpas_argument_type::Invalid
#define _MODEL_PRODUCT(name)                                                                                           \
  template <int Depth, int Repeats, class T, class B, class A, _MODEL_PRECISIONS, int BN, int AN>                      \
  simd<T, product_length<B, A>(Depth, Repeats, BN, OfB, OfA)> name(simd<B, BN>, simd<A, AN>);
_MODEL_PRODUCT(dpas) _MODEL_PRODUCT(dpasw)
template <int Depth, int Repeats, class T, class C, class B, class A, _MODEL_PRECISIONS, int N, int BN, int AN>
simd<T, N> dpas(simd<C, N>, simd<B, BN>, simd<A, AN>);
template <int Depth, int Repeats, class T, class B, class A, _MODEL_PRECISIONS, int N, int BN, int AN>
simd<T, N> dpasw(simd<T, N>, simd<B, BN>, simd<A, AN>);
#undef _MODEL_PRODUCT
#undef _MODEL_PRECISIONS

} // namespace sycl::ext::intel::esimd::xmx

#endif
