// What delete_atomics.py puts in the place of an atomic: the same operations, as plain loads and stores.
#pragma once
#ifdef __cplusplus
namespace plain {

// A program's helper takes its operand by pointer or by reference.
template <class T> T &object(T *pointer) { return *pointer; }
template <class T> T &object(T &reference) { return reference; }

#define PLAIN_UPDATES(X)                    \
  X(fetch_add, old + value)                 \
  X(fetch_sub, old - value)                 \
  X(fetch_and, old & value)                 \
  X(fetch_or, old | value)                  \
  X(fetch_xor, old ^ value)                 \
  X(fetch_min, value < old ? value : old)   \
  X(fetch_max, value > old ? value : old)   \
  X(exchange, value)

#define PLAIN_FUNCTION(name, result)                                         \
  template <class T, class V = int> auto name(T &&operand, V value = 1) {    \
    auto old = object(operand);                                              \
    object(operand) = result;                                                \
    return old;                                                              \
  }
PLAIN_UPDATES(PLAIN_FUNCTION)

template <class T, class V> void store(T &&operand, V value) { object(operand) = value; }

template <class T, class E, class V> auto compare_exchange(T &&operand, E expected, V desired) {
  auto old = object(operand);
  if (old == expected) object(operand) = desired;
  return old;
}

template <class T, auto... Ordering> struct reference {
  T *pointer;
  explicit reference(T &operand) : pointer(&operand) {}

#define PLAIN_METHOD(name, result) \
  template <class... Order> T name(T value, Order...) const { return plain::name(pointer, value); }
  PLAIN_UPDATES(PLAIN_METHOD)

  template <class... Order> T load(Order...) const { return *pointer; }
  template <class... Order> void store(T value, Order...) const { *pointer = value; }
  template <class... Order> bool compare_exchange_strong(T &expected, T desired, Order...) const {
    T wanted = expected;
    expected = compare_exchange(pointer, wanted, desired);
    return expected == wanted;
  }
  template <class... Order> bool compare_exchange_weak(T &expected, T desired, Order...) const {
    return compare_exchange_strong(expected, desired);
  }
  operator T() const { return *pointer; }
  T operator=(T value) const { return *pointer = value; }
  T operator+=(T value) const { return *pointer += value; }
  T operator-=(T value) const { return *pointer -= value; }
  T operator++() const { return ++*pointer; }
  T operator++(int) const { return (*pointer)++; }
  T operator--() const { return --*pointer; }
  T operator--(int) const { return (*pointer)--; }
};

} // namespace plain
#endif
