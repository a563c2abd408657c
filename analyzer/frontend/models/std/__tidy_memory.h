// <memory>.
#pragma once

// clang-format off
namespace std {
template <class T> struct allocator {
    using value_type = T;
    using size_type = size_t;
    using pointer = T *;
    allocator() noexcept;
    template <class U> allocator(const allocator<U> &) noexcept;
    T *allocate(size_t);
    void deallocate(T *, size_t);
};

template <class T> struct default_delete {
    default_delete() noexcept = default;
    template <class U> default_delete(const default_delete<U> &) noexcept;
    void operator()(__remove_extent(T) *) const;
};

// What unique_ptr and shared_ptr have in common.
#define __TIDY_OWNER                                                                               \
    using element_type = __remove_extent(T);                                                       \
    element_type *get() const noexcept, *operator->() const noexcept;                              \
    __add_lvalue_reference(element_type) operator*() const noexcept, operator[](size_t) const;     \
    explicit operator bool() const noexcept
template <class From, class To>
using __if_points_to = enable_if_t<__is_convertible(__remove_extent(From) *, __remove_extent(To) *), int>;

template <class T, class D = default_delete<T>> class unique_ptr {
    [[no_unique_address]] D deleter;
    void *held;
  public:
    __TIDY_OWNER;
    using pointer = element_type *;
    using deleter_type = D;
    unique_ptr() noexcept;
    unique_ptr(nullptr_t) noexcept;
    template <class = void> explicit unique_ptr(pointer) noexcept; // so that 0 means nullptr
    unique_ptr(pointer, const D &) noexcept;
    template <class E = D> unique_ptr(pointer, enable_if_t<!__is_reference(E), E> &&) noexcept;
    unique_ptr(unique_ptr &&) noexcept;
    template <class U, class E, __if_points_to<U, T> = 0> unique_ptr(unique_ptr<U, E> &&) noexcept;
    ~unique_ptr();
    unique_ptr &operator=(unique_ptr &&) noexcept, &operator=(nullptr_t) noexcept;
    template <class U, class E, __if_points_to<U, T> = 0> unique_ptr &operator=(unique_ptr<U, E> &&) noexcept;
    pointer release() noexcept;
    void reset(pointer = nullptr) noexcept, swap(unique_ptr &) noexcept;
    D &get_deleter() noexcept;
    const D &get_deleter() const noexcept;
};
template <class T, class... A> enable_if_t<!__is_array(T), unique_ptr<T>> make_unique(A &&...);
template <class T> enable_if_t<__is_array(T), unique_ptr<T>> make_unique(size_t);

template <class T> class weak_ptr;
template <class T> class shared_ptr {
    void *held, *count;
  public:
    __TIDY_OWNER;
    shared_ptr() noexcept;
    shared_ptr(nullptr_t) noexcept;
    shared_ptr(const shared_ptr &) noexcept;
    shared_ptr(shared_ptr &&) noexcept;
    template <class U, __if_points_to<U, T> = 0> explicit shared_ptr(U *);
    template <class U, class D, __if_points_to<U, T> = 0> shared_ptr(U *, D);
    template <class D> shared_ptr(nullptr_t, D);
    template <class U> shared_ptr(const shared_ptr<U> &, element_type *) noexcept;
    template <class U, __if_points_to<U, T> = 0> shared_ptr(const shared_ptr<U> &) noexcept;
    template <class U, __if_points_to<U, T> = 0> shared_ptr(shared_ptr<U> &&) noexcept;
    template <class U, __if_points_to<U, T> = 0> explicit shared_ptr(const weak_ptr<U> &);
    template <class U, class D, __if_points_to<U, T> = 0> shared_ptr(unique_ptr<U, D> &&);
    ~shared_ptr();
    shared_ptr &operator=(const shared_ptr &) noexcept, &operator=(shared_ptr &&) noexcept;
    template <class U> shared_ptr &operator=(const shared_ptr<U> &) noexcept;
    template <class U> shared_ptr &operator=(shared_ptr<U> &&) noexcept;
    template <class U, class D> shared_ptr &operator=(unique_ptr<U, D> &&);
    void reset() noexcept, swap(shared_ptr &) noexcept;
    template <class U> void reset(U *);
    template <class U, class D> void reset(U *, D);
    long use_count() const noexcept;
    bool unique() const noexcept;
};
template <class T, class... A> shared_ptr<T> make_shared(A &&...);
template <class T, class U> shared_ptr<T> static_pointer_cast(const shared_ptr<U> &) noexcept;
template <class T, class U> shared_ptr<T> dynamic_pointer_cast(const shared_ptr<U> &) noexcept;
template <class T, class U> shared_ptr<T> const_pointer_cast(const shared_ptr<U> &) noexcept;
template <class T, class U> shared_ptr<T> reinterpret_pointer_cast(const shared_ptr<U> &) noexcept;

#define __TIDY_COMPARE_OWNERS(symbol)                                                              \
    template <class T, class U> bool operator symbol(const shared_ptr<T> &, const shared_ptr<U> &) noexcept; \
    template <class T> bool operator symbol(const shared_ptr<T> &, nullptr_t) noexcept;            \
    template <class T> bool operator symbol(nullptr_t, const shared_ptr<T> &) noexcept;            \
    template <class T, class D> bool operator symbol(const unique_ptr<T, D> &, const unique_ptr<T, D> &); \
    template <class T, class D> bool operator symbol(const unique_ptr<T, D> &, nullptr_t) noexcept; \
    template <class T, class D> bool operator symbol(nullptr_t, const unique_ptr<T, D> &) noexcept;
__TIDY_COMPARE_OWNERS(==) __TIDY_COMPARE_OWNERS(!=)

template <class T> class weak_ptr {
    void *held, *count;
  public:
    weak_ptr() noexcept;
    weak_ptr(const weak_ptr &) noexcept;
    template <class U, __if_points_to<U, T> = 0> weak_ptr(const shared_ptr<U> &) noexcept;
    ~weak_ptr();
    weak_ptr &operator=(const weak_ptr &) noexcept;
    template <class U> weak_ptr &operator=(const shared_ptr<U> &) noexcept;
    shared_ptr<T> lock() const noexcept;
    long use_count() const noexcept;
    bool expired() const noexcept;
    void reset() noexcept;
};

template <class T> class enable_shared_from_this {
    weak_ptr<T> self;
  protected:
    enable_shared_from_this() noexcept;
    enable_shared_from_this(const enable_shared_from_this &) noexcept;
    ~enable_shared_from_this();
  public:
    shared_ptr<T> shared_from_this();
    shared_ptr<const T> shared_from_this() const;
    weak_ptr<T> weak_from_this() noexcept;
};
} // namespace std
// clang-format on
