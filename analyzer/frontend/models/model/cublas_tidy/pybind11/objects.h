// The parts of pybind11 that need no body: Python's objects, and what hands a function to Python.
#pragma once
#pragma clang system_header

// clang-format off
#define __TIDY_EXPORTS(Self, name) template <class... A> Self &name(A &&...) { return *this; }

namespace pybind11 {
using ssize_t = long;
using size_t = std::size_t;

// Whatever comes out of a Python object is a gap.
struct object : tidy::Model {
    template <class... A> object(A &&...);
    template <class T> object &operator=(T &&);
    template <class T> T cast() const;
    template <class... A> object operator()(A &&...) const;
    template <class Key> object operator[](const Key &) const;
    template <class Key> object attr(const Key &) const;
    template <class Key> bool contains(const Key &) const;
    template <class T> void append(const T &) const;
    explicit operator bool() const;
    object doc() const, release();
    const object *begin() const, *end() const;
    bool is_none() const;
    size_t size() const;
};
#define __TIDY_PYTHON_TYPE(Name, members) struct Name : object { template <class... A> Name(A &&...); using object::operator=; members }
using handle = object;
using arg = object;
__TIDY_PYTHON_TYPE(none, );
__TIDY_PYTHON_TYPE(function, );
__TIDY_PYTHON_TYPE(tuple, );
__TIDY_PYTHON_TYPE(list, );
__TIDY_PYTHON_TYPE(sequence, );
__TIDY_PYTHON_TYPE(iterable, );
__TIDY_PYTHON_TYPE(slice, );
__TIDY_PYTHON_TYPE(capsule, );
__TIDY_PYTHON_TYPE(bool_, operator bool() const;);
__TIDY_PYTHON_TYPE(int_, operator long() const;);
__TIDY_PYTHON_TYPE(float_, operator double() const;);
__TIDY_PYTHON_TYPE(str, operator std::string() const;);
__TIDY_PYTHON_TYPE(bytes, operator std::string() const;);
__TIDY_PYTHON_TYPE(dtype, template <class T> static dtype of(); bool is(const object &) const; char kind() const; long itemsize() const;);
struct DictItem { object first, second; };
__TIDY_PYTHON_TYPE(dict, const DictItem *begin() const; const DictItem *end() const;);
using args = tuple;
using kwargs = dict;

template <class T> T cast(const object &);
template <class... None, class T, class... A, std::enable_if_t<!sizeof...(None), int> = 0> object cast(T &&, A &&...);
template <class T> T reinterpret_borrow(const object &);
template <class T> T reinterpret_steal(const object &);
template <class T> bool isinstance(const object &);
template <class Name> bool hasattr(const object &, const Name &);
template <class... A> tuple make_tuple(A &&...);
template <class... A> void print(const A &...);
size_t len(const object &);

#define __TIDY_PYTHON_ERROR(Name) struct Name : std::runtime_error { Name(const std::string & = ""); }
__TIDY_PYTHON_ERROR(value_error);
__TIDY_PYTHON_ERROR(type_error);
__TIDY_PYTHON_ERROR(index_error);
__TIDY_PYTHON_ERROR(key_error);
__TIDY_PYTHON_ERROR(cast_error);
__TIDY_PYTHON_ERROR(stop_iteration);
__TIDY_PYTHON_ERROR(error_already_set);

constexpr struct Constness {} const_{};
template <class... A> struct Overload {
    template <class R> constexpr auto operator()(R (*chosen)(A...)) const { return chosen; }
    template <class R, class C> constexpr auto operator()(R (C::*chosen)(A...)) const { return chosen; }
    template <class R, class C> constexpr auto operator()(R (C::*chosen)(A...) const, Constness) const { return chosen; }
};
template <class... A> constexpr Overload<A...> overload_cast{};
struct module_ : object {
    __TIDY_EXPORTS(module_, def) __TIDY_EXPORTS(module_, def_submodule)
    static module_ import(const char *);
};
using module = module_;
template <class... T> struct class_ : object {
    template <class... A> class_(A &&...);
    __TIDY_EXPORTS(class_, def) __TIDY_EXPORTS(class_, def_static) __TIDY_EXPORTS(class_, def_readwrite)
    __TIDY_EXPORTS(class_, def_readonly) __TIDY_EXPORTS(class_, def_property) __TIDY_EXPORTS(class_, def_property_readonly)
    __TIDY_EXPORTS(class_, def_readonly_static) __TIDY_EXPORTS(class_, def_readwrite_static) __TIDY_EXPORTS(class_, def_buffer)
    __TIDY_EXPORTS(class_, def_pickle) __TIDY_EXPORTS(class_, value) __TIDY_EXPORTS(class_, export_values)
};
template <class T> using enum_ = class_<T>;
template <class... T, class... A> object init(A &&...) { return {}; }
template <class... A> object pickle(A &&...) { return {}; }
enum class return_value_policy { automatic, automatic_reference, take_ownership, copy, move, reference, reference_internal };
template <class... T> struct call_guard {};
template <size_t, size_t> struct keep_alive {};
struct gil_scoped_release {};
struct gil_scoped_acquire {};
struct module_local {};
struct buffer_protocol {};
struct dynamic_attr {};
struct is_operator {};
struct kw_only {};
namespace literals { object operator""_a(const char *, size_t); }
} // namespace pybind11

#define __TIDY_EXPORTER_NUMBERED(number) python_module_##number
#define __TIDY_EXPORTER_NAME(number) __TIDY_EXPORTER_NUMBERED(number)
#define __TIDY_EXPORTER(Type, name) static void __TIDY_EXPORTER_NAME(__COUNTER__)(Type &name)
#define PYBIND11_MODULE(module, name, ...) __TIDY_EXPORTER(::pybind11::module_, name)
#define PYBIND11_MAKE_OPAQUE(...)
#define PYBIND11_DECLARE_HOLDER_TYPE(...)
// clang-format on
