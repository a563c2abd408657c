// Clang instantiates a member of a class template, such as a constructor, only if some body uses
// it. These bodies stand for the library's, and do nothing else. They are read with each source,
// since the prelude is precompiled without its bodies.
#pragma once

#ifdef __CUDA__
#pragma clang force_cuda_host_device begin
#endif

// clang-format off
namespace std {
template <class T, class = void> constexpr bool __has_special_members = false;
template <class T>
constexpr bool __has_special_members<T, decltype(void(sizeof(T)))> = __is_class(T) && !__is_trivial(T);

template <class T> void __use_destructor() {
    if constexpr (__has_special_members<T>)
        if constexpr (__is_destructible(T))
            static_cast<T *>(nullptr)->~T();
}
template <class T, class... A> void __use_constructor() {
    if constexpr (__has_special_members<T>)
        if constexpr (__is_constructible(T, A...))
            (void)T(static_cast<A &&>(*static_cast<__remove_reference_t(A) *>(nullptr))...);
}
template <class T> void __use_as_element() {
    if constexpr (__has_special_members<T>) {
        __use_constructor<T>();
        __use_constructor<T, const T &>();
        __use_constructor<T, T>();
        __use_destructor<T>();
    }
}
template <class F, class... A> auto __use_call(int) -> decltype(void(declval<F &>()(declval<A>()...))) {
    (*static_cast<F *>(nullptr))(static_cast<A &&>(*static_cast<__remove_reference_t(A) *>(nullptr))...);
}
template <class F, class... A> void __use_call(long) {}

template <class T, class... A> enable_if_t<!__is_array(T), unique_ptr<T>> make_unique(A &&...) { __use_constructor<T, A...>(); }
template <class T, class... A> shared_ptr<T> make_shared(A &&...) { __use_constructor<T, A...>(); }
template <class T, class D> unique_ptr<T, D>::~unique_ptr() { __use_destructor<T>(); __use_call<__decay(D), pointer>(0); }
template <class T> template <class U, class D, __if_points_to<U, T>> shared_ptr<T>::shared_ptr(U *, D) { __use_call<D, U *>(0); }
template <class T> shared_ptr<T>::~shared_ptr() { __use_destructor<T>(); }
template <class T, class Allocator> vector<T, Allocator>::~vector() { __use_as_element<T>(); }
template <class T, class Allocator> deque<T, Allocator>::~deque() { __use_as_element<T>(); }
template <class T, class Allocator> list<T, Allocator>::~list() { __use_as_element<T>(); }
template <class Key, class T, class Order, class Allocator> map<Key, T, Order, Allocator>::~map() { __use_as_element<T>(); }
template <class Key, class T, class Hash, class Equal, class Allocator> unordered_map<Key, T, Hash, Equal, Allocator>::~unordered_map() { __use_as_element<T>(); }
template <class T, class Allocator> template <class... A> T &vector<T, Allocator>::emplace_back(A &&...) { __use_constructor<T, A...>(); }
template <class T, class Allocator> template <class... A> T &deque<T, Allocator>::emplace_back(A &&...) { __use_constructor<T, A...>(); }
template <class T, class Allocator> template <class... A> T &list<T, Allocator>::emplace_back(A &&...) { __use_constructor<T, A...>(); }
template <class T> template <class... A> T &optional<T>::emplace(A &&...) { __use_constructor<T, A...>(); }
}
// clang-format on

#ifdef __CUDA__
#pragma clang force_cuda_host_device end
#endif
