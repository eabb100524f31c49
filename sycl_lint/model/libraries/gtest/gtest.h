// Stand-in for GoogleTest, whose macros would otherwise cost the kernels inside tests.
#ifndef _SYCL_MODEL_GTEST_GTEST_H
#define _SYCL_MODEL_GTEST_GTEST_H

namespace testing {

struct Message {
  template <class T> Message &operator<<(const T &) {}
  Message &operator<<(std::ostream &(*)(std::ostream &));
};
struct AssertionResult : Message {
  AssertionResult(const Message &);
  operator bool() const;
};
AssertionResult AssertionSuccess(), AssertionFailure();
void InitGoogleTest(int *, char **);

class Test {
protected:
  virtual ~Test();
  virtual void SetUp(), TearDown(), TestBody();
};
template <class T> struct WithParamInterface {
  using ParamType = T;
  static const T &GetParam() {}
};
template <class T> class TestWithParam : public Test, public WithParamInterface<T> {};
template <class... T> struct Types {};
template <class T> struct TestParamInfo {
  T param;
  std::size_t index;
};
struct Generator {};
template <class... T> Generator Values(const T &...) {}
template <class... T> Generator ValuesIn(const T &...) {}
template <class T> Generator ValuesIn(std::initializer_list<T>) {}
template <class... T> Generator Range(const T &...) {}
template <class... T> Generator Combine(const T &...) {}
Generator Bool();

namespace internal {
inline void caught_expected() {}
/// As in GoogleTest, assigning to this lets a streamed message follow a `return`.
struct Outcome {
  void operator=(const Message &) const;
};
template <class... T> bool holds(const T &...) {}
template <template <class> class Case, class... T> int instantiate(Types<T...> *) { (Case<T>().TestBody(), ...); }
template <template <class> class Case, class T> int instantiate(T *) { Case<T>().TestBody(); }
} // namespace internal

} // namespace testing

int RUN_ALL_TESTS();

#define GTEST_CASE_(suite, name, ...)                                                                                  \
  struct suite##_##name##_Test : __VA_ARGS__ { void TestBody(); };                                                     \
  void suite##_##name##_Test::TestBody()
#define TEST(suite, name) GTEST_CASE_(suite, name, ::testing::Test)
#define TEST_F(suite, name) GTEST_CASE_(suite, name, suite)
#define TEST_P TEST_F
#define INSTANTIATE_TEST_SUITE_P(...) static_assert(true)
#define TYPED_TEST_SUITE(suite, types, ...) using suite##_Types = types
#define TYPED_TEST(suite, name)                                                                                        \
  template <class TypeParam> struct suite##_##name##_Test : suite<TypeParam> {                                         \
    using TestFixture = suite<TypeParam>;                                                                              \
    void TestBody();                                                                                                   \
  };                                                                                                                   \
  static int suite##_##name##_run() {                                                                                  \
    return ::testing::internal::instantiate<suite##_##name##_Test>((suite##_Types *)nullptr);                          \
  }                                                                                                                    \
  template <class TypeParam> void suite##_##name##_Test<TypeParam>::TestBody()

#define GTEST_FAILURE_ ::testing::internal::Outcome() = ::testing::Message()
#define GTEST_SKIP() return GTEST_FAILURE_
#define FAIL() return GTEST_FAILURE_
#define ADD_FAILURE() GTEST_FAILURE_
#define SUCCEED() GTEST_FAILURE_
#define SCOPED_TRACE(message) ::testing::Message() << (message)
#define EXPECT_TRUE(...) if (__VA_ARGS__) {} else ADD_FAILURE()
#define ASSERT_TRUE(...) if (__VA_ARGS__) {} else FAIL()
#define EXPECT_FALSE(...) EXPECT_TRUE(!(__VA_ARGS__))
#define ASSERT_FALSE(...) ASSERT_TRUE(!(__VA_ARGS__))
#define EXPECT_NO_FATAL_FAILURE(statement) { statement; } EXPECT_TRUE(true)
#define EXPECT_NO_THROW EXPECT_NO_FATAL_FAILURE
#define EXPECT_THROW(statement, ...) \
  try { statement; } catch (...) { ::testing::internal::caught_expected(); } EXPECT_TRUE(true)
#define EXPECT_ANY_THROW EXPECT_THROW
#define EXPECT_NEAR(...) EXPECT_TRUE(::testing::internal::holds(__VA_ARGS__))
#define EXPECT_FLOAT_EQ EXPECT_NEAR
#define EXPECT_DOUBLE_EQ EXPECT_NEAR
#define EXPECT_STREQ EXPECT_NEAR
#define EXPECT_EQ(a, b) EXPECT_TRUE((a) == (b))
#define EXPECT_NE(a, b) EXPECT_TRUE((a) != (b))
#define EXPECT_LT(a, b) EXPECT_TRUE((a) < (b))
#define EXPECT_LE(a, b) EXPECT_TRUE((a) <= (b))
#define EXPECT_GT(a, b) EXPECT_TRUE((a) > (b))
#define EXPECT_GE(a, b) EXPECT_TRUE((a) >= (b))
#define ASSERT_EQ(a, b) ASSERT_TRUE((a) == (b))
#define ASSERT_NE(a, b) ASSERT_TRUE((a) != (b))
#define ASSERT_LT(a, b) ASSERT_TRUE((a) < (b))
#define ASSERT_LE(a, b) ASSERT_TRUE((a) <= (b))
#define ASSERT_GT(a, b) ASSERT_TRUE((a) > (b))
#define ASSERT_GE(a, b) ASSERT_TRUE((a) >= (b))
#define ASSERT_NO_FATAL_FAILURE EXPECT_NO_FATAL_FAILURE
#define ASSERT_NO_THROW EXPECT_NO_THROW
#define ASSERT_THROW EXPECT_THROW
#define ASSERT_ANY_THROW EXPECT_ANY_THROW
#define ASSERT_NEAR EXPECT_NEAR
#define ASSERT_FLOAT_EQ EXPECT_FLOAT_EQ
#define ASSERT_DOUBLE_EQ EXPECT_DOUBLE_EQ
#define ASSERT_STREQ EXPECT_STREQ

#endif
