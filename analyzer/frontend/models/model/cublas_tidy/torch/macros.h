// PyTorch's checks, its dispatch on a tensor's type, and the modules that Python loads.
#pragma once

// clang-format off
#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 5
#define TORCH_VERSION_PATCH 0
#define TORCH_API
#define TORCH_CUDA_CPP_API
#define TORCH_CUDA_CU_API
#define C10_API
#define C10_EXPORT
#define C10_UNUSED
#define C10_ALWAYS_INLINE inline
#define C10_RESTRICT __restrict
#define C10_HOST __host__
#define C10_DEVICE __device__
#define C10_HOST_DEVICE __host__ __device__
#define C10_LAUNCH_BOUNDS_1(...)
#define C10_LAUNCH_BOUNDS_2(...)
#define C10_WARP_SIZE 32
#define C10_LIKELY(x) (x)
#define C10_UNLIKELY(x) (x)
#define __TIDY_TORCH_PASTE(a, b) a##b
#define C10_CONCATENATE(a, b) __TIDY_TORCH_PASTE(a, b)

namespace c10 {
struct Error : std::exception {};
}

// TORCH_CHECK is a whole statement, as in PyTorch, and so needs no semicolon.
#define TORCH_CHECK(holds, ...) if (holds) {} else { throw ::c10::Error(); }
#define TORCH_CHECK_VALUE(holds, ...) TORCH_CHECK(holds)
#define TORCH_CHECK_TYPE(holds, ...) TORCH_CHECK(holds)
#define TORCH_CHECK_INDEX(holds, ...) TORCH_CHECK(holds)
#define TORCH_CHECK_NOT_IMPLEMENTED(holds, ...) TORCH_CHECK(holds)
#define TORCH_INTERNAL_ASSERT(holds, ...) TORCH_CHECK(holds)
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY(holds, ...) TORCH_CHECK(holds)
#define AT_ASSERT(holds, ...) do { TORCH_CHECK(holds) } while (0)
#define AT_ASSERTM(holds, ...) AT_ASSERT(holds)
#define AT_CHECK(holds, ...) TORCH_CHECK(holds)
#define THArgCheck(holds, ...) AT_ASSERT(holds)
#define CUDA_KERNEL_ASSERT(holds) assert(holds)
#define AT_ERROR(...) throw ::c10::Error()
#define C10_THROW_ERROR(...) throw ::c10::Error()
#define TORCH_WARN(...)
#define TORCH_WARN_ONCE(...)
#define RECORD_FUNCTION(...)

#define __TIDY_TORCH_COMPARE(holds) if (holds) {} else (throw ::c10::Error(), std::cerr)
#define TORCH_CHECK_EQ(a, b) __TIDY_TORCH_COMPARE((a) == (b))
#define TORCH_CHECK_NE(a, b) __TIDY_TORCH_COMPARE((a) != (b))
#define TORCH_CHECK_LE(a, b) __TIDY_TORCH_COMPARE((a) <= (b))
#define TORCH_CHECK_LT(a, b) __TIDY_TORCH_COMPARE((a) < (b))
#define TORCH_CHECK_GE(a, b) __TIDY_TORCH_COMPARE((a) >= (b))
#define TORCH_CHECK_GT(a, b) __TIDY_TORCH_COMPARE((a) > (b))

#define TORCH_CUDABLAS_CHECK(...) AT_ASSERT((__VA_ARGS__) == 0)
#define TORCH_CUSOLVER_CHECK(...) AT_ASSERT((__VA_ARGS__) == 0)
#define TORCH_CUDASPARSE_CHECK(...) AT_ASSERT((__VA_ARGS__) == 0)
#define THCublasCheck(...) AT_ASSERT((__VA_ARGS__) == 0)
#define THCudaCheck(...) AT_ASSERT((__VA_ARGS__) == 0)
#define AT_CUDA_CHECK(...) AT_ASSERT((__VA_ARGS__) == 0)
#define AT_CUDNN_CHECK(...) AT_ASSERT((__VA_ARGS__) == 0)
#define C10_CUDA_CHECK(...) AT_ASSERT((__VA_ARGS__) == 0)
#define C10_CUDA_KERNEL_LAUNCH_CHECK()

#define AT_DISPATCH_SWITCH(type, name, ...) [&] { switch (::c10::scalar_type_of(type)) { __VA_ARGS__ default: throw ::c10::Error(); } }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(type, alias, ...) case type: { using alias = ::c10::impl::ScalarTypeToCPPTypeT<type>; return __VA_ARGS__(); }
#define AT_DISPATCH_CASE(type, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(type, scalar_t, __VA_ARGS__)

#define __TIDY_CASES_2(a, b, ...) AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__)
#define __TIDY_CASES_3(a, b, c, ...) AT_DISPATCH_CASE(a, __VA_ARGS__) __TIDY_CASES_2(b, c, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) __TIDY_CASES_2(::c10::kFloat, ::c10::kDouble, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...) __TIDY_CASES_3(::c10::kFloat, ::c10::kDouble, ::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) __TIDY_CASES_2(::c10::kHalf, ::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...) __TIDY_CASES_2(::c10::kComplexDouble, ::c10::kComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...) __TIDY_CASES_3(::c10::kByte, ::c10::kChar, ::c10::kInt, __VA_ARGS__) __TIDY_CASES_2(::c10::kLong, ::c10::kShort, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...) AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)

// A family of types, and up to three more.
#define __TIDY_DISPATCH(family, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__))
#define __TIDY_DISPATCH_1(family, a, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define __TIDY_DISPATCH_2(family, a, b, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__) __TIDY_CASES_2(a, b, __VA_ARGS__))
#define __TIDY_DISPATCH_3(family, a, b, c, type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__) __TIDY_CASES_3(a, b, c, __VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES(...) __TIDY_DISPATCH(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __TIDY_DISPATCH_1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __TIDY_DISPATCH_2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) __TIDY_DISPATCH_3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) __TIDY_DISPATCH(FLOATING_TYPES_AND_HALF, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) __TIDY_DISPATCH(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) __TIDY_DISPATCH(COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...) __TIDY_DISPATCH(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...) __TIDY_DISPATCH_1(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...) __TIDY_DISPATCH_2(FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __TIDY_DISPATCH(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __TIDY_DISPATCH_1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __TIDY_DISPATCH(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __TIDY_DISPATCH_1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __TIDY_DISPATCH_2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) __TIDY_DISPATCH_3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_HALF(...) __TIDY_DISPATCH_1(ALL_TYPES, ::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...) __TIDY_DISPATCH(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...) __TIDY_DISPATCH_1(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...) __TIDY_DISPATCH_2(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...) __TIDY_DISPATCH_3(ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...) AT_DISPATCH_SWITCH(type, name, AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__) AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))

#define TORCH_LIBRARY(space, name) __TIDY_EXPORTER(::torch::Library, name)
#define TORCH_LIBRARY_FRAGMENT(space, name) __TIDY_EXPORTER(::torch::Library, name)
#define TORCH_LIBRARY_IMPL(space, key, name) __TIDY_EXPORTER(::torch::Library, name)
#define TORCH_FN(function) &function
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(name) name
// clang-format on
