// The host side that the dpct and syclcompat stand-ins share.
#ifndef _SYCL_MODEL_MIGRATION_MODEL_RUNTIME_HPP
#define _SYCL_MODEL_MIGRATION_MODEL_RUNTIME_HPP

namespace migration_model {

enum error_code { success = 0, default_error = 999 };
using err0 = int;
using err1 = int;
using byte_t = std::uint8_t;
using queue_ptr = sycl::queue *;
using event_ptr = sycl::event *;
using device_ptr = char *;
const char *get_error_string_dummy(int), *get_error_dummy(int);

enum class library_data_t : unsigned char {
  real_float, complex_float, real_double, complex_double, real_half, complex_half, real_bfloat16, complex_bfloat16,
  real_int8, complex_int8, real_uint8, complex_uint8, real_int16, complex_int16, real_uint16, complex_uint16,
  real_int32, complex_int32, real_uint32, complex_uint32, real_int64, complex_int64, real_uint64, complex_uint64,
};

struct pitched_data {
  pitched_data(void *data = nullptr, std::size_t pitch = 0, std::size_t x = 0, std::size_t y = 0);
  void *get_data_ptr(), set_data_ptr(void *), set_pitch(std::size_t), set_x(std::size_t), set_y(std::size_t);
  std::size_t get_pitch(), get_x(), get_y();
};

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  template <int Dimensions> dim3(const sycl::range<Dimensions> &);
  operator sycl::range<3>() const;
  std::size_t size() const;
  friend dim3 operator*(const dim3 &, const dim3 &), operator+(const dim3 &, const dim3 &);
  friend dim3 operator-(const dim3 &, const dim3 &);
  friend sycl::range<3> operator*(const sycl::range<3> &, const dim3 &);
  friend sycl::range<3> operator*(const dim3 &, const sycl::range<3> &);
};

struct device_info {
  const char *get_name() const;
  int get_major_version() const, get_minor_version() const, get_integrated() const, get_max_clock_frequency() const;
  int get_max_compute_units() const, get_max_work_group_size() const, get_max_sub_group_size() const;
  int get_max_work_items_per_compute_unit() const, get_max_register_size_per_work_group() const;
  std::size_t get_global_mem_size() const, get_local_mem_size() const, get_max_mem_alloc_size() const;
  unsigned get_memory_clock_rate() const, get_memory_bus_width() const, get_device_id() const;
  std::size_t get_global_mem_cache_size() const;
  bool get_host_unified_memory() const;
  int get_image1d_max() const, *get_image2d_max() const, *get_image3d_max() const;
  void set_major_version(int), set_minor_version(int), set_max_work_group_size(int), set_max_sub_group_size(int);
  std::array<unsigned char, 16> get_uuid() const;
  template <class T = sycl::range<3>> T get_max_work_item_sizes() const;
  template <class T = std::size_t *> T get_max_nd_range_size() const;
};

/// What each library's device_ext has: they differ in how they give the default queue.
struct device_base : sycl::device {
  device_base();
  device_base(const sycl::device &);
  sycl::queue &in_order_queue(), &out_of_order_queue(), *create_out_of_order_queue(bool = false);
  int get_max_register_size_per_work_group() const;
  sycl::queue *create_queue(bool = false, bool = true), *create_in_order_queue(bool = false);
  void destroy_queue(sycl::queue *&), queues_wait_and_throw(), reset(), set_saved_queue(sycl::queue *);
  void get_device_info(device_info &) const, get_memory_info(std::size_t &free, std::size_t &total);
  device_info get_device_info() const;
  sycl::context get_context() const;
  int get_major_version() const, get_minor_version() const, get_max_compute_units() const;
  int get_max_work_group_size() const, get_max_sub_group_size() const, get_max_clock_frequency() const;
  int get_integrated() const, is_native_atomic_supported() const, get_mem_base_addr_align() const;
  void has_capability_or_fail(const std::initializer_list<sycl::aspect> &) const;
  std::size_t get_global_mem_size() const, get_local_mem_size() const;
};

sycl::queue &get_default_queue(), &get_in_order_queue(), &get_out_of_order_queue();
sycl::context get_default_context();
unsigned get_current_device_id(), device_count(), select_device(unsigned);
void get_device_info(device_info &, const sycl::device &), destroy_event(event_ptr);
int get_major_version(const sycl::device &), get_minor_version(const sycl::device &);
unsigned get_device_id(const sycl::device &);
void list_devices(), filter_device(const std::vector<std::string> &);
void has_capability_or_fail(const sycl::device &, const std::initializer_list<sycl::aspect> &);
queue_ptr int_as_queue_ptr(std::uintptr_t);
int get_sycl_language_version();

using buffer_t = sycl::buffer<byte_t>;
template <class T = byte_t> sycl::buffer<T> get_buffer(const void *) {}
std::pair<buffer_t, std::size_t> get_buffer_and_offset(const void *);
template <class T> T *get_host_ptr(const void *) {}
template <class T> bool is_device_ptr(T) {}
template <sycl::access_mode Mode = sycl::access_mode::read_write>
sycl::accessor<byte_t, 1, Mode> get_access(const void *, sycl::handler &);
template <class Pointer, sycl::access_mode = sycl::access_mode::read_write> struct access_wrapper {
  access_wrapper(const void *, sycl::handler &) {}
  Pointer get_raw_pointer() const {}
};
struct pointer_attributes {
  void init(const void *, sycl::queue & = get_default_queue());
  sycl::usm::alloc get_memory_type();
  const void *get_device_pointer(), *get_host_pointer();
  bool is_memory_shared();
  unsigned get_device_id();
};

struct kernel_function_info {
  int max_work_group_size = 0;
};
void get_kernel_function_info(kernel_function_info *, const void *);
kernel_function_info get_kernel_function_info(const void *);
using kernel_functor = void (*)(sycl::queue &, const sycl::nd_range<3> &, unsigned, void **, void **);
struct kernel_library {
  kernel_library(void * = nullptr);
  operator void *() const;
};
struct kernel_function {
  kernel_function(kernel_functor = nullptr);
  operator void *() const;
  void operator()(sycl::queue &, const sycl::nd_range<3> &, unsigned, void **, void **);
};
kernel_library load_kernel_library(const std::string &), load_kernel_library_mem(const char *);
void unload_kernel_library(const kernel_library &);
kernel_function get_kernel_function(kernel_library &, const std::string &);
void invoke_kernel_function(kernel_function &, sycl::queue &, sycl::range<3>, sycl::range<3>, unsigned, void **,
                            void **);

namespace experimental {
int calculate_max_active_wg_per_xecore(int *, int, ...), calculate_max_potential_wg(int *, int *, int, ...);
} // namespace experimental

} // namespace migration_model

#endif
