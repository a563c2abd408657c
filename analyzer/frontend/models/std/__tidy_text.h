// Strings, streams, and the exceptions that carry a message.
#pragma once

// clang-format off
namespace std {
template <class C> struct char_traits { static size_t length(const C *); static int eof() noexcept; };

// What strings and their views have in common. `Text` is the class itself.
#define __TIDY_SEARCH(Text, name, start)                                                           \
    size_t name(const Text &, size_t = start) const noexcept, name(const C *, size_t = start) const, \
        name(C, size_t = start) const noexcept, name(const C *, size_t, size_t) const
#define __TIDY_TEXT(Text)                                                                          \
    static constexpr size_t npos = -1;                                                             \
    size_t length() const noexcept;                                                                \
    const C &operator[](size_t) const noexcept, &at(size_t) const, &front() const noexcept,        \
        &back() const noexcept, *data() const noexcept;                                            \
    Text substr(size_t = 0, size_t = npos) const;                                                  \
    template <class T> bool starts_with(const T &) const;                                          \
    template <class T> bool ends_with(const T &) const;                                            \
    size_t copy(C *, size_t, size_t = 0) const;                                                    \
    int compare(const Text &) const, compare(const C *) const,                                     \
        compare(size_t, size_t, const Text &) const, compare(size_t, size_t, const C *) const;     \
    __TIDY_SEARCH(Text, find, 0); __TIDY_SEARCH(Text, rfind, npos);                                \
    __TIDY_SEARCH(Text, find_first_of, 0); __TIDY_SEARCH(Text, find_last_of, npos);                \
    __TIDY_SEARCH(Text, find_first_not_of, 0); __TIDY_SEARCH(Text, find_last_not_of, npos)

template <class C, class Traits = char_traits<C>> class basic_string_view {
    size_t count;
    const C *first;
  public:
    using value_type = C;
    using iterator = const C *;
    using const_iterator = const C *;
    __TIDY_RANGE(basic_string_view);
    __TIDY_TEXT(basic_string_view);
    __TIDY_COMPARE(basic_string_view);
    constexpr basic_string_view() noexcept : count(0), first(nullptr) {}
    constexpr basic_string_view(const C *text, size_t n) noexcept : count(n), first(text) {}
    constexpr basic_string_view(const C *text) noexcept : count(0), first(text) { while (text[count]) count++; }
    size_t size() const noexcept;
    bool empty() const noexcept;
    void remove_prefix(size_t), remove_suffix(size_t);
};
using string_view = basic_string_view<char>;

__TIDY_NEW_ABI {
template <class C, class Traits = char_traits<C>, class Allocator = allocator<C>> class basic_string {
    void *room[4];
    using S = basic_string;
    template <class V> using if_view = enable_if_t<__is_same(V, basic_string_view<C, Traits>), int>;
  public:
    using value_type = C;
    using iterator = __gnu_cxx::__normal_iterator<C *, S>;
    using const_iterator = __gnu_cxx::__normal_iterator<const C *, S>;
    __TIDY_CONTAINER(basic_string);
    __TIDY_TEXT(S);
    basic_string(const C *, const Allocator & = Allocator());
    basic_string(const C *, size_t, const Allocator & = Allocator());
    basic_string(size_t, C, const Allocator & = Allocator());
    basic_string(const S &, size_t, size_t = npos);
    template <class V, if_view<V> = 0> explicit basic_string(const V &);
    operator basic_string_view<C, Traits>() const noexcept;
    C &operator[](size_t), &at(size_t), &front() noexcept, &back() noexcept, *data() noexcept;
    const C *c_str() const noexcept;
    size_t capacity() const noexcept;
    void resize(size_t), resize(size_t, C), reserve(size_t), push_back(C), pop_back() noexcept, shrink_to_fit();
    S &operator=(const C *), &operator=(C), &operator+=(const S &), &operator+=(const C *), &operator+=(C),
        &append(const S &), &append(const S &, size_t, size_t = npos), &append(const C *),
        &append(const C *, size_t), &append(size_t, C), &assign(const S &), &assign(const C *),
        &assign(const C *, size_t), &assign(size_t, C), &insert(size_t, const S &), &insert(size_t, const C *),
        &insert(size_t, size_t, C), &erase(size_t = 0, size_t = npos), &replace(size_t, size_t, const S &),
        &replace(size_t, size_t, const C *), &replace(const_iterator, const_iterator, const S &);
    iterator insert(const_iterator, C), insert(const_iterator, size_t, C);
    template <class V, if_view<V> = 0> S &operator=(const V &);
    template <class V, if_view<V> = 0> S &operator+=(const V &);
    template <class I, class = __element<I>> S &append(I, I);
    template <class I, class = __element<I>> S &assign(I, I);
};
}
using string = basic_string<char>;
using wstring = basic_string<wchar_t>;

#define __TIDY_STRING_OPERATOR(Result, symbol)                                                     \
    template <class C> Result operator symbol(const basic_string<C> &, const basic_string<C> &);   \
    template <class C> Result operator symbol(const basic_string<C> &, const C *);                 \
    template <class C> Result operator symbol(const C *, const basic_string<C> &);
__TIDY_STRING_OPERATOR(basic_string<C>, +) __TIDY_STRING_OPERATOR(bool, ==) __TIDY_STRING_OPERATOR(bool, !=)
__TIDY_STRING_OPERATOR(bool, <) __TIDY_STRING_OPERATOR(bool, <=) __TIDY_STRING_OPERATOR(bool, >)
__TIDY_STRING_OPERATOR(bool, >=)
template <class C> basic_string<C> operator+(const basic_string<C> &, C);
template <class C> basic_string<C> operator+(C, const basic_string<C> &);

__TIDY_NEW_ABI {
string to_string(int), to_string(unsigned), to_string(long), to_string(unsigned long), to_string(long long),
    to_string(unsigned long long), to_string(float), to_string(double), to_string(long double);
int stoi(const string &, size_t * = 0, int = 10);
long stol(const string &, size_t * = 0, int = 10);
long long stoll(const string &, size_t * = 0, int = 10);
unsigned long stoul(const string &, size_t * = 0, int = 10);
unsigned long long stoull(const string &, size_t * = 0, int = 10);
float stof(const string &, size_t * = 0);
double stod(const string &, size_t * = 0);
}

#define __TIDY_ERROR(Name, Base, ...)                                                              \
    class Name : public Base {                                                                     \
      public:                                                                                      \
        explicit Name(const string &);                                                             \
        explicit Name(const char *);                                                               \
        __VA_ARGS__                                                                                \
    };
__TIDY_ERROR(logic_error, exception, const char *what() const noexcept override; private: void *text;)
__TIDY_ERROR(runtime_error, exception, const char *what() const noexcept override; private: void *text;)
__TIDY_ERROR(domain_error, logic_error) __TIDY_ERROR(invalid_argument, logic_error)
__TIDY_ERROR(length_error, logic_error) __TIDY_ERROR(out_of_range, logic_error)
__TIDY_ERROR(range_error, runtime_error) __TIDY_ERROR(overflow_error, runtime_error)
__TIDY_ERROR(underflow_error, runtime_error)

using streamsize = ptrdiff_t;
using streamoff = long;
template <class State> class fpos {
    streamoff offset;
    State state;
  public:
    fpos(streamoff = 0);
    operator streamoff() const;
    fpos &operator+=(streamoff), &operator-=(streamoff);
};
using streampos = fpos<mbstate_t>;

#define __TIDY_FLAGS(Name)                                                                         \
    enum Name : int {};                                                                            \
    constexpr Name operator|(Name a, Name b) { return Name(int(a) | int(b)); }                     \
    constexpr Name operator&(Name a, Name b) { return Name(int(a) & int(b)); }                     \
    constexpr Name operator~(Name a) { return Name(~int(a)); }                                     \
    const Name &operator|=(Name &, Name), &operator&=(Name &, Name);
__TIDY_FLAGS(_Ios_Fmtflags) __TIDY_FLAGS(_Ios_Openmode) __TIDY_FLAGS(_Ios_Iostate) __TIDY_FLAGS(_Ios_Seekdir)

class ios_base {
    void *room[26];
  public:
    using fmtflags = _Ios_Fmtflags;
    using openmode = _Ios_Openmode;
    using iostate = _Ios_Iostate;
    using seekdir = _Ios_Seekdir;
    static constexpr fmtflags boolalpha{1}, dec{2}, fixed{4}, hex{8}, internal{16}, left{32}, oct{64},
        right{128}, scientific{256}, showbase{512}, showpoint{1024}, showpos{2048}, skipws{4096},
        unitbuf{8192}, uppercase{16384}, adjustfield{176}, basefield{74}, floatfield{260};
    static constexpr openmode app{1}, ate{2}, binary{4}, in{8}, out{16}, trunc{32};
    static constexpr iostate goodbit{0}, badbit{1}, eofbit{2}, failbit{4};
    static constexpr seekdir beg{0}, cur{1}, end{2};
    virtual ~ios_base();
    fmtflags flags() const, flags(fmtflags), setf(fmtflags), setf(fmtflags, fmtflags);
    void unsetf(fmtflags);
    streamsize precision() const, precision(streamsize), width() const, width(streamsize);
    static bool sync_with_stdio(bool = true);
};
ios_base &boolalpha(ios_base &), &noboolalpha(ios_base &), &dec(ios_base &), &hex(ios_base &),
    &oct(ios_base &), &fixed(ios_base &), &scientific(ios_base &), &defaultfloat(ios_base &),
    &hexfloat(ios_base &), &left(ios_base &), &right(ios_base &), &internal(ios_base &),
    &showbase(ios_base &), &showpoint(ios_base &), &noshowpoint(ios_base &), &showpos(ios_base &),
    &noshowpos(ios_base &), &skipws(ios_base &), &noskipws(ios_base &), &uppercase(ios_base &),
    &nouppercase(ios_base &), &unitbuf(ios_base &);

template <class C, class Traits = char_traits<C>> class basic_streambuf;
template <class C, class Traits = char_traits<C>> class basic_ostream;
template <class C, class Traits = char_traits<C>> class basic_ios : public ios_base {
    void *room[6];
  public:
    explicit operator bool() const;
    bool operator!() const, good() const, eof() const, fail() const, bad() const;
    iostate rdstate() const;
    void clear(iostate = goodbit), setstate(iostate), exceptions(iostate);
    C fill() const, fill(C);
    basic_ostream<C> *tie(basic_ostream<C> *);
    basic_streambuf<C> *rdbuf() const, *rdbuf(basic_streambuf<C> *);
};

#define __TIDY_NUMBERS(each)                                                                       \
    each(bool) each(short) each(unsigned short) each(int) each(unsigned) each(long)                \
    each(unsigned long) each(long long) each(unsigned long long) each(float) each(double)          \
    each(long double)
#define __TIDY_WRITE(T) basic_ostream &operator<<(T);
#define __TIDY_READ(T) basic_istream &operator>>(T &);
template <class C, class Traits> class basic_ostream : public virtual basic_ios<C, Traits> {
    using S = basic_ostream;
  protected:
    basic_ostream();
  public:
    explicit basic_ostream(basic_streambuf<C> *);
    __TIDY_NUMBERS(__TIDY_WRITE)
    S &operator<<(const void *), &operator<<(nullptr_t), &operator<<(basic_streambuf<C> *),
        &operator<<(S &(*)(S &)), &operator<<(ios_base &(*)(ios_base &)), &put(C),
        &write(const C *, streamsize), &flush(), &seekp(streampos), &seekp(streamoff, ios_base::seekdir);
    streampos tellp();
};
template <class C, class Traits = char_traits<C>> class basic_istream : public virtual basic_ios<C, Traits> {
    using S = basic_istream;
    streamsize count;
  protected:
    basic_istream();
  public:
    using pos_type = streampos;
    explicit basic_istream(basic_streambuf<C> *);
    __TIDY_NUMBERS(__TIDY_READ)
    S &operator>>(S &(*)(S &)), &operator>>(ios_base &(*)(ios_base &)), &get(C &), &getline(C *, streamsize),
        &getline(C *, streamsize, C), &ignore(streamsize = 1, int = -1), &read(C *, streamsize), &unget(),
        &putback(C), &seekg(streampos), &seekg(streamoff, ios_base::seekdir);
    int get(), peek();
    streamsize gcount() const;
    streampos tellg();
};
template <class C, class Traits = char_traits<C>>
class basic_iostream : public basic_istream<C, Traits>, public basic_ostream<C, Traits> {};

#define __TIDY_FILE_STREAM(Name, Base)                                                             \
    template <class C, class Traits = char_traits<C>> class Name : public Base<C, Traits> {        \
        void *room[30];                                                                            \
      public:                                                                                      \
        Name();                                                                                    \
        Name(Name &&);                                                                             \
        explicit Name(const char *, ios_base::openmode = ios_base::in);                            \
        explicit Name(const string &, ios_base::openmode = ios_base::in);                          \
        Name &operator=(Name &&);                                                                  \
        void open(const char *, ios_base::openmode = ios_base::in), close(),                       \
            open(const string &, ios_base::openmode = ios_base::in);                               \
        bool is_open(), is_open() const;                                                           \
    };
#define __TIDY_STRING_STREAM(Name, Base)                                                           \
    template <class C, class Traits = char_traits<C>, class Allocator = allocator<C>>              \
    class Name : public Base<C, Traits> {                                                          \
        void *room[13];                                                                            \
      public:                                                                                      \
        Name();                                                                                    \
        Name(Name &&);                                                                             \
        explicit Name(ios_base::openmode);                                                         \
        explicit Name(const basic_string<C> &, ios_base::openmode = ios_base::in);                 \
        Name &operator=(Name &&);                                                                  \
        basic_string<C> str() const;                                                               \
        void str(const basic_string<C> &);                                                         \
    };
__TIDY_FILE_STREAM(basic_ifstream, basic_istream) __TIDY_FILE_STREAM(basic_ofstream, basic_ostream)
__TIDY_FILE_STREAM(basic_fstream, basic_iostream)
__TIDY_NEW_ABI {
__TIDY_STRING_STREAM(basic_istringstream, basic_istream) __TIDY_STRING_STREAM(basic_ostringstream, basic_ostream)
__TIDY_STRING_STREAM(basic_stringstream, basic_iostream)
}
using ios = basic_ios<char>;
using streambuf = basic_streambuf<char>;
using istream = basic_istream<char>;
using ostream = basic_ostream<char>;
using iostream = basic_iostream<char>;
using ifstream = basic_ifstream<char>;
using ofstream = basic_ofstream<char>;
using fstream = basic_fstream<char>;
using istringstream = basic_istringstream<char>;
using ostringstream = basic_ostringstream<char>;
using stringstream = basic_stringstream<char>;
extern istream cin;
extern ostream cout, cerr, clog;

template <class C, class T> basic_ostream<C, T> &endl(basic_ostream<C, T> &);
template <class C, class T> basic_ostream<C, T> &ends(basic_ostream<C, T> &);
template <class C, class T> basic_ostream<C, T> &flush(basic_ostream<C, T> &);
template <class C, class T> basic_istream<C, T> &ws(basic_istream<C, T> &);
template <class C> basic_istream<C> &getline(basic_istream<C> &, basic_string<C> &, C = '\n');
template <class C> basic_istream<C> &getline(basic_istream<C> &&, basic_string<C> &, C = '\n');

struct _Setw { int _M_n; };
struct _Setprecision { int _M_n; };
struct _Setbase { int _M_base; };
struct _Setiosflags { ios_base::fmtflags _M_mask; };
template <class C> struct _Setfill { C _M_c; };
template <class C> struct _Put_time { const tm *_M_tmb; const C *_M_fmt; };
_Setw setw(int);
_Setprecision setprecision(int);
_Setbase setbase(int);
_Setiosflags setiosflags(ios_base::fmtflags), resetiosflags(ios_base::fmtflags);
template <class C> _Setfill<C> setfill(C);
template <class C> _Put_time<C> put_time(const tm *, const C *);

#define __TIDY_PRINT(T) ostream &operator<<(ostream &, T);
#define __TIDY_SCAN(T) istream &operator>>(istream &, T);
__TIDY_PRINT(char) __TIDY_PRINT(signed char) __TIDY_PRINT(unsigned char) __TIDY_PRINT(const char *)
__TIDY_PRINT(const unsigned char *) __TIDY_PRINT(_Setw) __TIDY_PRINT(_Setprecision) __TIDY_PRINT(_Setbase)
__TIDY_PRINT(_Setiosflags) __TIDY_PRINT(_Setfill<char>) __TIDY_PRINT(_Put_time<char>)
__TIDY_SCAN(char &) __TIDY_SCAN(unsigned char &) __TIDY_SCAN(char *)
template <class C> basic_ostream<C> &operator<<(basic_ostream<C> &, const basic_string<C> &);
template <class C> basic_ostream<C> &operator<<(basic_ostream<C> &, basic_string_view<C>);
template <class C, class T> basic_ostream<C> &operator<<(basic_ostream<C> &, const shared_ptr<T> &);
template <class C> basic_istream<C> &operator>>(basic_istream<C> &, basic_string<C> &);
template <class S, class T> enable_if_t<__is_base_of(ios_base, S), S> &&operator<<(S &&, const T &);
template <class S, class T> enable_if_t<__is_base_of(ios_base, S), S> &&operator>>(S &&, T &&);

template <class T, class C = char> struct ostream_iterator : iterator<output_iterator_tag, void, ptrdiff_t, void, void> {
    ostream_iterator(basic_ostream<C> &, const C * = nullptr);
};
template <class T, class C = char> struct istream_iterator {
    __TIDY_ITERATOR(istream_iterator, const T &);
    istream_iterator(basic_istream<C> &);
};
template <class C> struct istreambuf_iterator {
    __TIDY_ITERATOR(istreambuf_iterator, C);
    istreambuf_iterator(basic_istream<C> &);
    istreambuf_iterator(basic_streambuf<C> *);
};
} // namespace std
// clang-format on
