// Catch2 and doctest, as much as a test's own code sees of them. Projects bundle these as one
// header of many thousand lines.
#pragma once

#include <__tidy_std.h>
#include <assert.h>
#include <float.h>

// clang-format off
namespace Catch {
struct Approx {
    template <class T> explicit Approx(const T &) noexcept;
    Approx &epsilon(double) noexcept, &margin(double) noexcept, &scale(double) noexcept, operator-() const noexcept;
    template <class T> bool operator==(const T &) const noexcept;
    template <class T> bool operator!=(const T &) const noexcept;
    friend bool operator==(double, const Approx &) noexcept, operator!=(double, const Approx &) noexcept,
        operator<=(double, const Approx &) noexcept, operator>=(double, const Approx &) noexcept;
};
namespace Detail {
using Catch::Approx;
struct Message { template <class T> Message &operator<<(const T &) noexcept; };
template <class... T> void note(const T &...) noexcept;
[[noreturn]] void end_test() noexcept;
int choose_section() noexcept;
}
} // namespace Catch

namespace doctest { using Catch::Approx; }

// Each run of a test enters one of the sections that stand side by side.
extern const int __tidy_section;
#define SECTION(...)                                                                               \
    if (__tidy_section != __COUNTER__) {} else                                                     \
        if (const int __tidy_section = ::Catch::Detail::choose_section(); false) {} else
#define DYNAMIC_SECTION(...) SECTION(__VA_ARGS__)
#define SUBCASE(...) SECTION(__VA_ARGS__)
#define GIVEN(...) SECTION(__VA_ARGS__)
#define AND_GIVEN(...) SECTION(__VA_ARGS__)
#define WHEN(...) SECTION(__VA_ARGS__)
#define AND_WHEN(...) SECTION(__VA_ARGS__)
#define THEN(...) SECTION(__VA_ARGS__)
#define AND_THEN(...) SECTION(__VA_ARGS__)

#define __TIDY_NUMBERED(name, number) name##number
#define __TIDY_TEST_FUNCTION(number) static void __TIDY_NUMBERED(test_case_, number)(const int __tidy_section)
#define __TIDY_TEST_METHOD(Fixture, number)                                                        \
    namespace { struct __TIDY_NUMBERED(TestCase, number) : Fixture { void test(int); }; }          \
    void __TIDY_NUMBERED(TestCase, number)::test(const int __tidy_section)
#define TEST_CASE(...) __TIDY_TEST_FUNCTION(__COUNTER__)
#define SCENARIO(...) TEST_CASE(__VA_ARGS__)
#define TEST_CASE_METHOD(Fixture, ...) __TIDY_TEST_METHOD(Fixture, __COUNTER__)
#define TEST_CASE_FIXTURE TEST_CASE_METHOD
#define TEST_SUITE(...) namespace
#define TEST_SUITE_BEGIN(...) static_assert(true)
#define TEST_SUITE_END(...) static_assert(true)

#define REQUIRE(...) do if (__VA_ARGS__) {} else ::Catch::Detail::end_test(); while (false)
#define REQUIRE_FALSE(...) REQUIRE(!(__VA_ARGS__))
#define REQUIRE_MESSAGE(holds, ...) REQUIRE(holds)
#define REQUIRE_EQ(a, b) REQUIRE((a) == (b))
#define REQUIRE_NE(a, b) REQUIRE((a) != (b))
#define REQUIRE_NOTHROW(...) do { __VA_ARGS__; } while (false)
// The test goes on whatever a CHECK finds, so that says nothing about the values.
#define CHECK(...) ::Catch::Detail::note(static_cast<bool>(__VA_ARGS__))
#define CHECK_FALSE(...) CHECK(__VA_ARGS__)
#define CHECK_MESSAGE(holds, ...) CHECK(holds)
#define CHECK_THROWS(...) do try { __VA_ARGS__; } catch (...) {} while (false)
#define CHECK_NOTHROW CHECK_THROWS
#define CHECK_THROWS_AS(expression, ...) CHECK_THROWS(expression)
#define CHECK_THROWS_WITH CHECK_THROWS_AS
#define REQUIRE_THROWS CHECK_THROWS
#define REQUIRE_THROWS_AS CHECK_THROWS_AS
#define REQUIRE_THROWS_WITH CHECK_THROWS_AS
#define STATIC_REQUIRE(...) static_assert(__VA_ARGS__)

#define CAPTURE(...) ::Catch::Detail::note(__VA_ARGS__)
#define INFO(...) (::Catch::Detail::Message() << __VA_ARGS__)
#define UNSCOPED_INFO(...) INFO(__VA_ARGS__)
#define MESSAGE(...) INFO(__VA_ARGS__)
#define WARN(...) INFO(__VA_ARGS__)
#define SUCCEED(...) ((void)0)
#define FAIL_CHECK(...) ((void)0)
#define FAIL(...) ::Catch::Detail::end_test()
#define SKIP(...) FAIL(__VA_ARGS__)
// clang-format on
