// Google Test, as much as a test's own code sees of it. The real header, installed or bundled,
// takes longer to parse than most tests do, and each of its checks expands to a page of code.
#pragma once

#include <__tidy_std.h>
#include <assert.h>
#include <float.h>
#include <sys/stat.h>
#include <unistd.h>

// clang-format off
namespace testing {
struct Message {
    template <class T> Message &operator<<(const T &) noexcept;
    Message &operator<<(std::ostream &(*)(std::ostream &)) noexcept;
};
struct AssertionResult {
    explicit AssertionResult(bool) noexcept;
    operator bool() const noexcept;
    template <class T> AssertionResult &operator<<(const T &) noexcept;
};
AssertionResult AssertionSuccess() noexcept, AssertionFailure() noexcept;
template <class T> std::string PrintToString(const T &);
std::string TempDir();
void InitGoogleTest(int * = nullptr, char ** = nullptr);
extern bool FLAGS_gtest_also_run_disabled_tests, FLAGS_gtest_break_on_failure,
    FLAGS_gtest_catch_exceptions, FLAGS_gtest_print_time, FLAGS_gtest_shuffle, FLAGS_gtest_throw_on_failure;
extern int FLAGS_gtest_random_seed, FLAGS_gtest_repeat;
extern std::string FLAGS_gtest_color, FLAGS_gtest_death_test_style, FLAGS_gtest_filter, FLAGS_gtest_output;
#define GTEST_FLAG(name) FLAGS_gtest_##name
#define GTEST_FLAG_GET(name) ::testing::FLAGS_gtest_##name
#define GTEST_FLAG_SET(name, value) (void)(::testing::FLAGS_gtest_##name = value)

class Test {
    void *state;
  public:
    virtual ~Test();
    static void SetUpTestSuite(), TearDownTestSuite(), SetUpTestCase(), TearDownTestCase();
    static bool HasFailure(), HasFatalFailure(), HasNonfatalFailure(), IsSkipped();
    template <class T> static void RecordProperty(const std::string &, const T &);
  protected:
    Test();
    virtual void SetUp(), TearDown();
  private:
    virtual void TestBody() = 0;
};
template <class T> struct WithParamInterface {
    using ParamType = T;
    static const T &GetParam();
};
template <class T> struct TestWithParam : Test, WithParamInterface<T> {};
template <class T> struct TestParamInfo { T param; size_t index; };
template <class... T> struct Types {};
struct Environment {
    virtual ~Environment();
    virtual void SetUp(), TearDown();
};
Environment *AddGlobalTestEnvironment(Environment *);

namespace internal {
template <class... T> bool passes(const T &...) noexcept;
[[noreturn]] void dies() noexcept;
struct Failure { void operator=(const Message &) const noexcept; };
template <class T> struct ListOf { using type = Types<T>; };
template <class... T> struct ListOf<Types<T...>> { using type = Types<T...>; };
}
} // namespace testing

int RUN_ALL_TESTS();

#define __TIDY_TEST_CLASS(Name, Fixture)                                                           \
    struct Name : Fixture { void TestBody() override; };                                           \
    void Name::TestBody()
#define TEST(suite, name) __TIDY_TEST_CLASS(suite##_##name##_Test, ::testing::Test)
#define TEST_F(suite, name) __TIDY_TEST_CLASS(suite##_##name##_Test, suite)
#define TEST_P(suite, name) __TIDY_TEST_CLASS(suite##_##name##_Test, suite)
#define FRIEND_TEST(suite, name) friend struct suite##_##name##_Test
#define INSTANTIATE_TEST_SUITE_P(...) static_assert(true)
#define INSTANTIATE_TEST_CASE_P(...) static_assert(true)

// The two trial functions only instantiate the body for each type, and are dropped after lowering.
#define TYPED_TEST_SUITE(suite, List, ...) typedef ::testing::internal::ListOf<List>::type __tidy_types_##suite
#define TYPED_TEST_CASE TYPED_TEST_SUITE
#define __TIDY_TYPED_TEST_CLASS(Name, suite)                                                       \
    template <class __Type> struct Name : suite<__Type> {                                          \
        typedef suite<__Type> TestFixture;                                                         \
        typedef __Type TypeParam;                                                                  \
        void TestBody() override;                                                                  \
    };                                                                                             \
    template <class... __Type> void __tidy_trial_each_##Name(::testing::Types<__Type...> *) {      \
        (static_cast<Name<__Type> *>(nullptr)->Name<__Type>::TestBody(), ...);                     \
    }                                                                                              \
    inline void __tidy_trial_##Name(__tidy_types_##suite *types) { __tidy_trial_each_##Name(types); } \
    template <class __Type> void Name<__Type>::TestBody()
#define TYPED_TEST(suite, name) __TIDY_TYPED_TEST_CLASS(suite##_##name##_Test, suite)

// What is written after a check, as in `<< "why"`, runs only if the check fails.
#define ADD_FAILURE() ::testing::Message()
#define ADD_FAILURE_AT(...) ::testing::Message()
#define SUCCEED() ::testing::Message()
#define FAIL() return ::testing::internal::Failure() = ::testing::Message()
#define GTEST_SUCCEED SUCCEED
#define GTEST_FAIL FAIL
#define GTEST_SKIP FAIL
#define SCOPED_TRACE(message) ::testing::Message() << (message)

// The test goes on whatever an EXPECT finds, so that says nothing about the values.
#define __TIDY_EXPECT(...) if (::testing::internal::passes(__VA_ARGS__)) {} else ADD_FAILURE()
#define __TIDY_ASSERT(...) if (::testing::internal::passes(__VA_ARGS__)) {} else FAIL()
#define __TIDY_ASSERT_THAT(...) if (__VA_ARGS__) {} else FAIL()
#define EXPECT_TRUE(...) __TIDY_EXPECT(static_cast<bool>(__VA_ARGS__))
#define EXPECT_FALSE EXPECT_TRUE
#define EXPECT_EQ __TIDY_EXPECT
#define EXPECT_NE __TIDY_EXPECT
#define EXPECT_LT __TIDY_EXPECT
#define EXPECT_LE __TIDY_EXPECT
#define EXPECT_GT __TIDY_EXPECT
#define EXPECT_GE __TIDY_EXPECT
#define EXPECT_NEAR __TIDY_EXPECT
#define EXPECT_FLOAT_EQ __TIDY_EXPECT
#define EXPECT_DOUBLE_EQ __TIDY_EXPECT
#define EXPECT_STREQ __TIDY_EXPECT
#define EXPECT_STRNE __TIDY_EXPECT
#define EXPECT_STRCASEEQ __TIDY_EXPECT
#define EXPECT_STRCASENE __TIDY_EXPECT
#define ASSERT_TRUE(...) __TIDY_ASSERT_THAT((__VA_ARGS__))
#define ASSERT_FALSE(...) __TIDY_ASSERT_THAT(!(__VA_ARGS__))
#define ASSERT_EQ(a, b) __TIDY_ASSERT_THAT((a) == (b))
#define ASSERT_NE(a, b) __TIDY_ASSERT_THAT((a) != (b))
#define ASSERT_LT(a, b) __TIDY_ASSERT_THAT((a) < (b))
#define ASSERT_LE(a, b) __TIDY_ASSERT_THAT((a) <= (b))
#define ASSERT_GT(a, b) __TIDY_ASSERT_THAT((a) > (b))
#define ASSERT_GE(a, b) __TIDY_ASSERT_THAT((a) >= (b))
#define ASSERT_NEAR __TIDY_ASSERT
#define ASSERT_FLOAT_EQ __TIDY_ASSERT
#define ASSERT_DOUBLE_EQ __TIDY_ASSERT
#define ASSERT_STREQ __TIDY_ASSERT
#define ASSERT_STRNE __TIDY_ASSERT
#define ASSERT_STRCASEEQ __TIDY_ASSERT
#define ASSERT_STRCASENE __TIDY_ASSERT

// These run a statement, and then fail or not.
#define __TIDY_TRY(statement) (__extension__({ try { statement; } catch (...) {} 0; }))
#define EXPECT_THROW(statement, ...) __TIDY_EXPECT(__TIDY_TRY(statement))
#define ASSERT_THROW(statement, ...) __TIDY_ASSERT(__TIDY_TRY(statement))
#define EXPECT_ANY_THROW EXPECT_THROW
#define ASSERT_ANY_THROW ASSERT_THROW
#define EXPECT_NO_THROW EXPECT_THROW
#define ASSERT_NO_THROW(statement) __TIDY_ASSERT(__extension__({ statement; 0; }))
#define EXPECT_NO_FATAL_FAILURE(statement) __TIDY_EXPECT(__extension__({ statement; 0; }))
#define ASSERT_NO_FATAL_FAILURE ASSERT_NO_THROW
// The statement runs in a child process.
#define EXPECT_DEATH(statement, ...) if (::testing::internal::passes()) { statement; ::testing::internal::dies(); } else ADD_FAILURE()
#define ASSERT_DEATH EXPECT_DEATH
#define EXPECT_EXIT EXPECT_DEATH
#define ASSERT_EXIT EXPECT_DEATH
#define EXPECT_DEATH_IF_SUPPORTED EXPECT_DEATH
#define ASSERT_DEATH_IF_SUPPORTED EXPECT_DEATH
// clang-format on
