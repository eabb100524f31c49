// Output from kernels.
#ifndef _SYCL_MODEL_STREAM_HPP
#define _SYCL_MODEL_STREAM_HPP

namespace sycl::inline _V1 {

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat,
};
#define _MODEL_NAME(name) inline constexpr auto name = stream_manipulator::name;
_MODEL_NAME(flush) _MODEL_NAME(dec) _MODEL_NAME(hex) _MODEL_NAME(oct) _MODEL_NAME(noshowbase) _MODEL_NAME(showbase)
_MODEL_NAME(noshowpos) _MODEL_NAME(showpos) _MODEL_NAME(endl) _MODEL_NAME(fixed) _MODEL_NAME(scientific)
_MODEL_NAME(hexfloat) _MODEL_NAME(defaultfloat)
#undef _MODEL_NAME
stream_manipulator setprecision(int), setw(int);

class stream : public detail::shared_handle<stream>, public detail::has_properties {
public:
  stream(std::size_t total_size, std::size_t item_size, handler &, const property_list & = {});
  std::size_t size() const noexcept, get_size() const, get_work_item_buffer_size() const;
  std::size_t get_max_statement_size() const;
  std::size_t get_precision() const, get_width() const;
  stream_manipulator get_stream_mode() const;
  template <class T> friend const stream &operator<<(const stream &, const T &) {}
};

namespace ext::oneapi::experimental {
template <class Char, class... Args> int printf(const Char *, Args...) {}
}

} // namespace sycl

#endif
