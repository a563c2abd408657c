// What a model of a tensor class is made of: see docs/tensors.md.
#pragma once

#include <cublas_tidy/intrinsics.h>
#include <initializer_list>
#include <library_types.h>

// A member that a model lacks is guessed, and so becomes a gap.
#ifndef __TIDY_METHODS
#define __TIDY_METHODS
#endif

// clang-format off
namespace tidy {

struct Model { __TIDY_METHODS };

inline void assume(bool holds) noexcept { if (!holds) __builtin_trap(); }
inline long unknown() noexcept { return __tidy_model_unknown(); }

// Whether this path knows the number. A model tests that where it would otherwise split the path.
inline bool is_known(long number) noexcept { return __tidy_model_is_known(number); }
inline bool surely(bool holds) noexcept { return __tidy_model_is_known(holds) && holds; }

// Sizes or strides. A negative index counts from the end.
struct List : Model {
    void *tidy_object;

    struct Unset {};
    explicit List(Unset) noexcept {}
    List() noexcept { __tidy_model_list(this, 0, 0, sizeof(long)); }
    List(std::initializer_list<long> items) noexcept { __tidy_model_list(this, items.begin(), items.size(), sizeof(long)); }
    template <class T> List(const T *items, long count) noexcept { __tidy_model_list(this, items, count, sizeof(T)); }

    long length() const noexcept { return __tidy_model_length(this); }
    long operator[](long index) const noexcept { return __tidy_model_at(this, index); }
    long product() const noexcept { return __tidy_model_product(this); }
    bool equals(const List &other) const noexcept { return __tidy_model_equal(this, &other); }
    void copy_to(long *items) const noexcept { __tidy_model_copy(this, items); }

    List with(long index, long item) const noexcept { return List(*this, index, 1, 1, item); }
    List without(long index, long count = 1) const noexcept { return List(*this, index, count, 0, 0); }
    List inserted(long index, long item) const noexcept { return List(*this, index, 0, 1, item); } // -1 appends

  private:
    List(const List &old, long index, long removed, long added, long item) noexcept {
        __tidy_model_splice(this, &old, index, removed, added, item);
    }
};

inline List unknown_list() noexcept { return List((const long *)0, __tidy_model_unknown()); }

// What a caller gives on the HOST may be pinned, and so within the device's reach.
enum Place { HOST, DEVICE, PAGEABLE };

// How new storage starts. These are bits; with none, it is dense and holds some data.
enum Made {
    WITH_DATA = 0,
    UNWRITTEN = 1,
    UNIFORM = 2,          // constant or random, so that its order does not matter
    IN_ANY_ORDER = 4,     // it has no holes, but its dimensions may be permuted
    WITH_ANY_STRIDES = 8,
    OR_SHARED = 16,       // it may be the storage of an older tensor, and so outlive this one
    PINNED = 32,
};

// A counted reference to sizes and strides over some storage, which the last reference frees.
// A type is a cudaDataType, plus any multiple of 256.
struct Tensor : Model {
    void *tidy_object;

    Tensor() noexcept : tidy_object(0) {}
    Tensor(const Tensor &other) noexcept : tidy_object(other.tidy_object) { __tidy_model_count(this, 1); }
    ~Tensor() { __tidy_model_count(this, -1); }
    Tensor &operator=(const Tensor &other) noexcept {
        __tidy_model_count(&other, 1);
        __tidy_model_count(this, -1);
        tidy_object = other.tidy_object;
        return *this;
    }

    // New storage; and a dense view of memory that something else owns.
    Tensor(const List &sizes, int type, int place, int made) noexcept { __tidy_model_allocate(this, &sizes, type, place, made); }
    Tensor(void *data, const List &sizes, int type, int place) noexcept { __tidy_model_borrow(this, &sizes, type, place, data); }

    // Views: at an offset in elements from `base`; reshaped, where one size may be -1; and unknown.
    struct AnyView {};
    Tensor(const Tensor &base, const List &sizes, const List &strides, long offset) noexcept {
        __tidy_model_restride(this, &base, &sizes, &strides, offset);
    }
    Tensor(const Tensor &base, const List &sizes) noexcept { __tidy_model_reshape(this, &base, &sizes); }
    Tensor(const Tensor &base, AnyView) noexcept { __tidy_model_unknown_view(this, &base); }

    bool exists() const noexcept { return tidy_object; }
    List get_sizes() const noexcept { List list{List::Unset()}; __tidy_model_sizes(&list, this); return list; }
    List get_strides() const noexcept { List list{List::Unset()}; __tidy_model_strides(&list, this); return list; }
    int get_type() const noexcept { return __tidy_model_type(this); }
    int get_place() const noexcept { return __tidy_model_place(this); }
    void *get_data() const noexcept { return __tidy_model_data(this); }
    bool is_dense() const noexcept { return __tidy_model_is_dense(this); } // with the last index contiguous

    void write(int made = WITH_DATA) const noexcept { __tidy_model_write(this, made); } // on the current stream
    void become(const Tensor &other) const noexcept { __tidy_model_replace(this, &other); } // and so do its copies
};

inline long element_size(int type) noexcept { return __tidy_model_element_size(type); }

// The library's own handle, set to its current stream, which starts as the default one.
inline cublasContext *current_handle() noexcept { return __tidy_model_handle(); }
inline CUstream_st *current_stream() noexcept { return __tidy_model_stream(); }
inline void set_current_stream(CUstream_st *stream) noexcept { __tidy_model_set_stream(stream); }

} // namespace tidy
// clang-format on
