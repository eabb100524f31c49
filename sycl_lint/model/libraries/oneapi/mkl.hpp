// Stand-in for oneMKL. Host routines accept any arguments, because they run no code of the user's.
#ifndef _SYCL_MODEL_ONEAPI_MKL_HPP
#define _SYCL_MODEL_ONEAPI_MKL_HPP

#include <complex>
#include <mkl_types.h>

// Many optional parameters and no pack, so that a call may end in a braced list of events.
#define _MODEL_SIX argument = {}, argument = {}, argument = {}, argument = {}, argument = {}, argument = {}
#define _MODEL_ROUTINE(name) template <class...> sycl::event name(_MODEL_SIX, _MODEL_SIX, _MODEL_SIX, _MODEL_SIX) {}

namespace oneapi::mkl {

using bfloat16 = sycl::ext::oneapi::bfloat16;
enum class transpose : char { nontrans, trans, conjtrans, N = nontrans, T = trans, C = conjtrans };
enum class uplo : char { upper, lower, U = upper, L = lower };
enum class diag : char { nonunit, unit, N = nonunit, U = unit };
enum class side : char { left, right, L = left, R = right };
enum class offset : char { row, column, fix, R = row, C = column, F = fix };
enum class layout : char { row_major, col_major, R = row_major, C = col_major };
enum class index_base : char { zero, one };
enum class job : char { novec, vec, updatevec, allvec, somevec, overwritevec, N = novec, V = vec };
enum class generate : char { q, p, none, both, Q = q, P = p, N = none, V = both };
enum class rangev : char { all, values, indices, A = all, V = values, I = indices };
enum class jobsvd : char { novec, vectors, vectorsina, somevec, N = novec, A = vectors, O = vectorsina, S = somevec };

struct exception : std::exception {};
struct invalid_argument : exception {};
struct unimplemented : exception {};
struct unsupported_device : exception {};
struct host_bad_alloc : exception {};
struct device_bad_alloc : exception {};
struct uninitialized : exception {};
struct computation_error : exception {};
struct batch_error : exception {};

/// Any argument, a braced list included.
struct argument {
  argument();
  template <class... Parts> argument(Parts &&...) {}
};

namespace blas {
enum class compute_mode { unset, float_to_bf16, float_to_bf16x2, float_to_bf16x3, float_to_tf32, complex_3m, standard };
#define _MODEL_BATCHED(name) _MODEL_ROUTINE(name) _MODEL_ROUTINE(name##_batch)
_MODEL_ROUTINE(asum) _MODEL_ROUTINE(dot) _MODEL_ROUTINE(dotc) _MODEL_ROUTINE(dotu) _MODEL_ROUTINE(nrm2)
_MODEL_ROUTINE(rot) _MODEL_ROUTINE(scal) _MODEL_ROUTINE(swap) _MODEL_ROUTINE(iamax) _MODEL_ROUTINE(iamin)
_MODEL_ROUTINE(axpby) _MODEL_ROUTINE(ger) _MODEL_ROUTINE(symv) _MODEL_ROUTINE(trmv) _MODEL_ROUTINE(trsv)
_MODEL_ROUTINE(symm) _MODEL_ROUTINE(hemm) _MODEL_ROUTINE(herk) _MODEL_ROUTINE(syr2k) _MODEL_ROUTINE(trmm)
_MODEL_ROUTINE(gemmt) _MODEL_ROUTINE(gemm_bias) _MODEL_ROUTINE(sdsdot) _MODEL_ROUTINE(rotg) _MODEL_ROUTINE(rotm)
_MODEL_ROUTINE(rotmg) _MODEL_ROUTINE(gbmv) _MODEL_ROUTINE(gerc) _MODEL_ROUTINE(geru) _MODEL_ROUTINE(hbmv)
_MODEL_ROUTINE(hemv) _MODEL_ROUTINE(her) _MODEL_ROUTINE(her2) _MODEL_ROUTINE(hpmv) _MODEL_ROUTINE(hpr)
_MODEL_ROUTINE(hpr2) _MODEL_ROUTINE(sbmv) _MODEL_ROUTINE(spmv) _MODEL_ROUTINE(spr) _MODEL_ROUTINE(spr2)
_MODEL_ROUTINE(syr) _MODEL_ROUTINE(syr2) _MODEL_ROUTINE(tbmv) _MODEL_ROUTINE(tbsv) _MODEL_ROUTINE(tpmv)
_MODEL_ROUTINE(tpsv) _MODEL_ROUTINE(her2k) _MODEL_ROUTINE(omatcopy2)
_MODEL_BATCHED(axpy) _MODEL_BATCHED(copy) _MODEL_BATCHED(gemv) _MODEL_BATCHED(dgmm) _MODEL_BATCHED(gemm)
_MODEL_BATCHED(syrk) _MODEL_BATCHED(trsm) _MODEL_BATCHED(omatcopy) _MODEL_BATCHED(imatcopy) _MODEL_BATCHED(omatadd)
#undef _MODEL_BATCHED
namespace column_major = blas;
namespace row_major = blas;
} // namespace blas

namespace lapack {
struct exception : mkl::exception {
  std::int64_t info() const, detail() const;
};
struct invalid_argument : exception {};
struct computation_error : exception {};
struct batch_error : exception {
  const std::vector<std::int64_t> &ids() const;
  const std::vector<std::exception_ptr> &exceptions() const;
};
#define _MODEL_SIZED(name)                                                                                             \
  _MODEL_ROUTINE(name) template <class T, class... Args> std::int64_t name##_scratchpad_size(Args &&...) {}
#define _MODEL_SOLVER(name) _MODEL_SIZED(name) _MODEL_SIZED(name##_batch)
_MODEL_SOLVER(getrf) _MODEL_SOLVER(getrs) _MODEL_SOLVER(getri) _MODEL_SOLVER(potrf) _MODEL_SOLVER(potrs)
_MODEL_SOLVER(potri) _MODEL_SOLVER(geqrf) _MODEL_SOLVER(orgqr) _MODEL_SOLVER(ungqr) _MODEL_SOLVER(ormqr)
_MODEL_SOLVER(gels) _MODEL_SOLVER(gesvd) _MODEL_SOLVER(syevd) _MODEL_SOLVER(heevd) _MODEL_SOLVER(trtrs)
_MODEL_SOLVER(gebrd) _MODEL_SOLVER(geinv) _MODEL_SOLVER(gerqf) _MODEL_SOLVER(gesv) _MODEL_SOLVER(gesvda)
_MODEL_SOLVER(getrfnp) _MODEL_SOLVER(getrsnp) _MODEL_SOLVER(heev) _MODEL_SOLVER(heevx) _MODEL_SOLVER(hegvd)
_MODEL_SOLVER(hegvx) _MODEL_SOLVER(hetrd) _MODEL_SOLVER(hetrf) _MODEL_SOLVER(orgbr) _MODEL_SOLVER(orgtr)
_MODEL_SOLVER(ormrq) _MODEL_SOLVER(ormtr) _MODEL_SOLVER(steqr) _MODEL_SOLVER(syev) _MODEL_SOLVER(syevx)
_MODEL_SOLVER(sygvd) _MODEL_SOLVER(sygvx) _MODEL_SOLVER(sytrd) _MODEL_SOLVER(sytrf) _MODEL_SOLVER(trtri)
_MODEL_SOLVER(ungbr) _MODEL_SOLVER(ungtr) _MODEL_SOLVER(unmqr) _MODEL_SOLVER(unmrq) _MODEL_SOLVER(unmtr)
#undef _MODEL_SOLVER
#undef _MODEL_SIZED
} // namespace lapack

namespace sparse {
using matrix_handle_t = struct matrix_handle *;
_MODEL_ROUTINE(init_matrix_handle) _MODEL_ROUTINE(release_matrix_handle) _MODEL_ROUTINE(set_csr_data)
_MODEL_ROUTINE(set_coo_data) _MODEL_ROUTINE(sort_matrix) _MODEL_ROUTINE(omatcopy) _MODEL_ROUTINE(gemv)
_MODEL_ROUTINE(gemm) _MODEL_ROUTINE(trsv) _MODEL_ROUTINE(trsm) _MODEL_ROUTINE(optimize_gemv)
_MODEL_ROUTINE(optimize_gemm) _MODEL_ROUTINE(optimize_trsv)
_MODEL_ROUTINE(optimize_trsm) _MODEL_ROUTINE(optimize_trmv) _MODEL_ROUTINE(trmv) _MODEL_ROUTINE(symv)
_MODEL_ROUTINE(gemvdot) _MODEL_ROUTINE(set_bsr_data) _MODEL_ROUTINE(update_diagonal_values)
_MODEL_ROUTINE(set_matrix_property) _MODEL_ROUTINE(init_matmat_descr) _MODEL_ROUTINE(release_matmat_descr)
_MODEL_ROUTINE(set_matmat_data) _MODEL_ROUTINE(matmat) _MODEL_ROUTINE(matmatd)
using matmat_descr_t = struct matmat_descr *;
enum class property : char { symmetric, sorted };
enum class matrix_view_descr { general };
enum class matmat_request {
  get_work_estimation_buf_size, work_estimation, get_compute_structure_buf_size, compute_structure, finalize_structure,
  get_compute_buf_size, compute, get_nnz, finalize,
};
} // namespace sparse

namespace stats {
enum class layout { row_major, col_major };
enum class method { fast, one_pass };
template <layout = layout::row_major, class... Args> argument make_dataset(Args &&...) {}
#define _MODEL_STATISTIC(name) template <method = method::fast> sycl::event name(_MODEL_SIX) {}
_MODEL_STATISTIC(raw_sum) _MODEL_STATISTIC(central_sum) _MODEL_STATISTIC(raw_moment) _MODEL_STATISTIC(central_moment)
_MODEL_STATISTIC(mean) _MODEL_STATISTIC(variation) _MODEL_STATISTIC(skewness) _MODEL_STATISTIC(kurtosis)
_MODEL_STATISTIC(min) _MODEL_STATISTIC(max) _MODEL_STATISTIC(min_max)
#undef _MODEL_STATISTIC
} // namespace stats

namespace vm {
_MODEL_ROUTINE(add) _MODEL_ROUTINE(sub) _MODEL_ROUTINE(mul) _MODEL_ROUTINE(div) _MODEL_ROUTINE(mulbyconj)
_MODEL_ROUTINE(conj) _MODEL_ROUTINE(abs) _MODEL_ROUTINE(sqr) _MODEL_ROUTINE(sqrt) _MODEL_ROUTINE(pow)
_MODEL_ROUTINE(exp) _MODEL_ROUTINE(ln) _MODEL_ROUTINE(sin) _MODEL_ROUTINE(cos) _MODEL_ROUTINE(tanh) _MODEL_ROUTINE(erf)
_MODEL_ROUTINE(inv) _MODEL_ROUTINE(invsqrt) _MODEL_ROUTINE(cbrt) _MODEL_ROUTINE(powx) _MODEL_ROUTINE(hypot)
_MODEL_ROUTINE(exp2) _MODEL_ROUTINE(exp10) _MODEL_ROUTINE(expm1) _MODEL_ROUTINE(log2) _MODEL_ROUTINE(log10)
_MODEL_ROUTINE(log1p) _MODEL_ROUTINE(tan) _MODEL_ROUTINE(sincos) _MODEL_ROUTINE(asin) _MODEL_ROUTINE(acos)
_MODEL_ROUTINE(atan) _MODEL_ROUTINE(atan2) _MODEL_ROUTINE(sinh) _MODEL_ROUTINE(cosh) _MODEL_ROUTINE(erfc)
_MODEL_ROUTINE(erfinv) _MODEL_ROUTINE(cdfnorm) _MODEL_ROUTINE(cdfnorminv) _MODEL_ROUTINE(floor) _MODEL_ROUTINE(ceil)
_MODEL_ROUTINE(round) _MODEL_ROUTINE(trunc) _MODEL_ROUTINE(fmax) _MODEL_ROUTINE(fmin) _MODEL_ROUTINE(fmod)
_MODEL_ROUTINE(linearfrac) _MODEL_ROUTINE(set_mode)
enum class mode { not_defined, la, ha, ep };
} // namespace vm

namespace dft {
enum class precision { SINGLE, DOUBLE };
enum class domain { REAL, COMPLEX };
enum class config_param {
  FORWARD_DOMAIN, DIMENSION, LENGTHS, PRECISION, FORWARD_SCALE, BACKWARD_SCALE, NUMBER_OF_TRANSFORMS, COMPLEX_STORAGE,
  CONJUGATE_EVEN_STORAGE, PLACEMENT, INPUT_STRIDES, OUTPUT_STRIDES, FWD_STRIDES, BWD_STRIDES, FWD_DISTANCE,
  BWD_DISTANCE, WORKSPACE, WORKSPACE_BYTES, WORKSPACE_ESTIMATE_BYTES, COMMIT_STATUS,
};
enum class config_value {
  COMMITTED, UNCOMMITTED, COMPLEX_COMPLEX, REAL_REAL, INPLACE, NOT_INPLACE, WORKSPACE_INTERNAL, WORKSPACE_EXTERNAL,
};
template <precision Precision, domain Domain> struct descriptor {
  descriptor(std::int64_t);
  descriptor(std::vector<std::int64_t>);
  void set_value(config_param, argument), get_value(config_param, argument) const, set_workspace(argument);
  void commit(sycl::queue &);
};
_MODEL_ROUTINE(compute_forward) _MODEL_ROUTINE(compute_backward)
} // namespace dft

namespace rng {
#define _MODEL_ENGINE(name) struct name { name(sycl::queue, argument = {}, argument = {}); };
_MODEL_ENGINE(philox4x32x10) _MODEL_ENGINE(mrg32k3a) _MODEL_ENGINE(mt19937) _MODEL_ENGINE(mcg59)
_MODEL_ENGINE(mcg31m1) _MODEL_ENGINE(sobol) _MODEL_ENGINE(mt2203) _MODEL_ENGINE(sfmt19937) _MODEL_ENGINE(r250)
_MODEL_ENGINE(wichmann_hill) _MODEL_ENGINE(niederreiter) _MODEL_ENGINE(ars5) _MODEL_ENGINE(nondeterministic)
#undef _MODEL_ENGINE
namespace mrg32k3a_mode {
struct optimal {};
struct custom { custom(std::uint64_t); };
inline constexpr optimal optimal_v{};
} // namespace mrg32k3a_mode
namespace uniform_method { struct standard; struct accurate; }
namespace gaussian_method { struct icdf; struct box_muller; struct box_muller2; }
using default_engine = philox4x32x10;
#define _MODEL_DISTRIBUTION(name, Default)                                                                             \
  template <class T = Default, class Method = void> struct name {                                                      \
    using result_type = T;                                                                                             \
    template <class... Parameters> name(Parameters...) {}                                                              \
  };
_MODEL_DISTRIBUTION(uniform, float) _MODEL_DISTRIBUTION(gaussian, float) _MODEL_DISTRIBUTION(lognormal, float)
_MODEL_DISTRIBUTION(exponential, float) _MODEL_DISTRIBUTION(poisson, int) _MODEL_DISTRIBUTION(bernoulli, int)
_MODEL_DISTRIBUTION(bits, std::uint32_t) _MODEL_DISTRIBUTION(uniform_bits, std::uint32_t)
#define _MODEL_REAL(name) _MODEL_DISTRIBUTION(name, float)
#define _MODEL_WHOLE(name) _MODEL_DISTRIBUTION(name, int)
_MODEL_REAL(beta) _MODEL_REAL(gamma) _MODEL_REAL(cauchy) _MODEL_REAL(chi_square) _MODEL_REAL(gumbel)
_MODEL_REAL(laplace) _MODEL_REAL(rayleigh) _MODEL_REAL(weibull) _MODEL_REAL(gaussian_mv)
_MODEL_WHOLE(binomial) _MODEL_WHOLE(geometric) _MODEL_WHOLE(hypergeometric) _MODEL_WHOLE(multinomial)
_MODEL_WHOLE(negative_binomial)
#undef _MODEL_WHOLE
#undef _MODEL_REAL
#undef _MODEL_DISTRIBUTION
_MODEL_ROUTINE(generate) _MODEL_ROUTINE(skip_ahead)

// These run in kernels, so their result types are real.
namespace device {
using rng::uniform, rng::gaussian, rng::lognormal, rng::exponential, rng::poisson, rng::bernoulli, rng::bits;
using rng::uniform_bits, rng::beta, rng::gamma, rng::geometric;
namespace uniform_method = rng::uniform_method;
namespace gaussian_method = rng::gaussian_method;
#define _MODEL_ENGINE(name)                                                                                            \
  template <int Size = 1> struct name {                                                                                \
    static constexpr int vec_size = Size;                                                                              \
    name(argument seed = {}, argument offset = {}) {}                                                                  \
  };
_MODEL_ENGINE(philox4x32x10) _MODEL_ENGINE(mrg32k3a) _MODEL_ENGINE(mcg31m1) _MODEL_ENGINE(mcg59)
#undef _MODEL_ENGINE
template <class Distribution, class Engine, class T = typename Distribution::result_type>
std::conditional_t<Engine::vec_size == 1, T, sycl::vec<T, Engine::vec_size>> generate(Distribution &, Engine &);
template <class Distribution, class Engine>
typename Distribution::result_type generate_single(Distribution &, Engine &);
template <class Engine> void skip_ahead(Engine &, argument);

template <class Engine> struct engine_accessor {
  Engine load(std::size_t) const;
  void store(Engine, std::size_t) const;
};
template <class Engine = philox4x32x10<>> struct engine_descriptor {
  engine_descriptor(sycl::queue &, sycl::range<1>, std::uint64_t seed, std::uint64_t offset);
  engine_accessor<Engine> get_access(sycl::handler &);
};
} // namespace device
} // namespace rng

} // namespace oneapi::mkl

#undef _MODEL_ROUTINE
#undef _MODEL_SIX

#endif
