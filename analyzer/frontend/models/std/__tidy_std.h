// The common part of the C++ library, as declarations. It parses ten times as fast as the library,
// whose bodies are never analysed anyway. A source that needs more is parsed again with the
// installed library: see parse/stand_ins.c.
//
// Both kinds of unit are linked into one program. So each class has the name, the template
// parameters and the size that it has in libstdc++, and each parameter has its constness.
#pragma once

#include <__tidy_c.h>

#ifdef __CUDA__
#pragma clang force_cuda_host_device begin
#endif

#include <__tidy_traits.h>

#include <__tidy_utility.h>

#include <__tidy_iterator.h>

#include <__tidy_memory.h>

#include <__tidy_containers.h>

#include <__tidy_text.h>

#include <__tidy_filesystem.h>

#include <__tidy_regex.h>

#include <__tidy_algorithm.h>

#include <__tidy_numbers.h>

#include <__tidy_threads.h>

#if __cplusplus > 201703L
#include <__tidy_cxx20.h>
#endif

#ifdef __CUDA__
#pragma clang force_cuda_host_device end
#endif

// The rest of the same headers. After `using namespace std`, a use of one of these would otherwise
// pass for a name from a missing header of the project.
// clang-format off
namespace std {
__attribute__((unavailable)) extern const int
    add_cv, aligned_storage, aligned_union, allocate_shared, assoc_laguerre, atomic_exchange,
    atomic_fetch_add, atomic_load, atomic_store, auto_ptr, basic_filebuf,
    bind1st, bind2nd, binomial_distribution, cauchy_distribution,
    chi_squared_distribution, codecvt, comp_ellint_1, condition_variable_any, ctype, cyl_bessel_i,
    cyl_bessel_j, cyl_bessel_k, cyl_neumann, destroy_at, destroy_n, error_code, errc,
    expint, extreme_value_distribution, filebuf, find_end, find_first_of, fisher_f_distribution,
    forward_list, front_inserter, generate_canonical, geometric_distribution, get_money, get_time,
    hermite, inplace_merge, is_heap, is_partitioned, is_permutation, is_sorted_until, knuth_b,
    laguerre, legendre, make_from_tuple, mem_fn, mem_fun, mem_fun_ref,
    negative_binomial_distribution, not1, not2, not_fn, numpunct, ostreambuf_iterator, owner_less,
    partial_sort_copy, partition_copy, partition_point, piecewise_constant_distribution,
    piecewise_construct, piecewise_linear_distribution, ptr_fun, put_money, ranlux24,
    ranlux48, remove_copy, remove_copy_if, replace_copy,
    replace_copy_if, riemann_zeta, rotate_copy, search_n, set_new_handler, set_symmetric_difference,
    sph_bessel, sph_legendre, stringbuf, student_t_distribution, system_error, timed_mutex,
    to_wstring, transform_exclusive_scan, transform_inclusive_scan, tuple_cat, uncaught_exceptions,
    uninitialized_copy, uninitialized_copy_n, uninitialized_fill, uninitialized_fill_n,
    unordered_multimap, unordered_multiset, use_facet, weibull_distribution, wifstream, wofstream,
    wostringstream, wstringstream;
__attribute__((unavailable)) extern const int
    any, any_cast, bitset, from_chars, get_if, holds_alternative, locale, packaged_task,
    shared_future, shared_lock, shared_mutex, sregex_iterator, sregex_token_iterator, to_chars,
    type_index, valarray, variant, visit;
#if __cplusplus > 201703L
__attribute__((unavailable)) extern const int bind_front, erase_if, lerp, midpoint;
#endif
}
// clang-format on
