// Stand-in for Boost.Test, whose macros would otherwise cost the kernels inside tests.
#ifndef _SYCL_MODEL_BOOST_TEST_UNIT_TEST_HPP
#define _SYCL_MODEL_BOOST_TEST_UNIT_TEST_HPP

#include <boost/mpl/list.hpp>

namespace boost::test_tools {
struct option {};
template <class T> option tolerance(T) {}
option per_element();

struct message {
  template <class T> message &operator<<(const T &) {}
};
template <class... Checked> void check(const Checked &...) {}
[[noreturn]] void fail();

// Each type's case is a call that the linter can follow.
template <template <class> class Case, class... T> void run_for(mpl::list<T...> *) { (Case<T>().test_method(), ...); }
template <template <class> class Case, class... T> void run_for(std::tuple<T...> *) { (Case<T>().test_method(), ...); }
} // namespace boost::test_tools

#define BOOST_AUTO_TEST_SUITE(name, ...) namespace name {
#define BOOST_FIXTURE_TEST_SUITE(name, Fixture, ...) namespace name { using _model_fixture = Fixture;
#define BOOST_AUTO_TEST_SUITE_END() }
struct _model_fixture {};

#define BOOST_FIXTURE_TEST_CASE(name, Fixture, ...)                                                                    \
  struct name : Fixture { void test_method(); };                                                                       \
  void name::test_method()
#define BOOST_AUTO_TEST_CASE(name, ...) BOOST_FIXTURE_TEST_CASE(name, _model_fixture)
#define BOOST_FIXTURE_TEST_CASE_TEMPLATE(name, T, List, Fixture)                                                       \
  template <class T> struct name : Fixture { void test_method(); };                                                    \
  void name##_for_each_type() { boost::test_tools::run_for<name>(static_cast<List *>(nullptr)); }                      \
  template <class T> void name<T>::test_method()
#define BOOST_AUTO_TEST_CASE_TEMPLATE(name, T, List) BOOST_FIXTURE_TEST_CASE_TEMPLATE(name, T, List, _model_fixture)

#define BOOST_TEST(checked, ...) ((void)(checked))
#define BOOST_TEST_MESSAGE(text) ((void)(boost::test_tools::message() << text))
#define BOOST_TEST_INFO BOOST_TEST_MESSAGE
#define BOOST_ERROR BOOST_TEST_MESSAGE
#define BOOST_FAIL(text) (BOOST_TEST_MESSAGE(text), boost::test_tools::fail())
#define BOOST_REQUIRE(...) ((__VA_ARGS__) ? (void)0 : boost::test_tools::fail())
#define BOOST_TEST_REQUIRE(checked, ...) BOOST_REQUIRE(checked)
#define BOOST_REQUIRE_MESSAGE BOOST_TEST_REQUIRE
#define BOOST_REQUIRE_EQUAL(left, right) BOOST_REQUIRE((left) == (right))
#define BOOST_CHECK(...) ((void)(__VA_ARGS__))
#define BOOST_WARN BOOST_CHECK
#define BOOST_CHECK_MESSAGE BOOST_TEST
#define BOOST_CHECK_EQUAL boost::test_tools::check
#define BOOST_CHECK_NE boost::test_tools::check
#define BOOST_CHECK_LT boost::test_tools::check
#define BOOST_CHECK_LE boost::test_tools::check
#define BOOST_CHECK_GT boost::test_tools::check
#define BOOST_CHECK_GE boost::test_tools::check
#define BOOST_CHECK_CLOSE boost::test_tools::check
#define BOOST_CHECK_SMALL boost::test_tools::check
#define BOOST_CHECK_EQUAL_COLLECTIONS boost::test_tools::check

#define BOOST_CHECK_NO_THROW(...) do { __VA_ARGS__; } while (0)
#define BOOST_WARN_NO_THROW BOOST_CHECK_NO_THROW
#define BOOST_REQUIRE_NO_THROW BOOST_CHECK_NO_THROW
#define BOOST_CHECK_THROW(statement, ...) do try { statement; boost::test_tools::fail(); } catch (...) {} while (0)
#define BOOST_CHECK_EXCEPTION BOOST_CHECK_THROW
#define BOOST_REQUIRE_THROW BOOST_CHECK_THROW

#endif
