// <regex>, less its iterators.
#pragma once

// clang-format off
namespace std {
namespace regex_constants {
enum syntax_option_type : unsigned { icase = 1, nosubs = 2, optimize = 4, ECMAScript = 16, basic = 32, extended = 64 };
syntax_option_type operator|(syntax_option_type, syntax_option_type);
}
__TIDY_NEW_ABI {
template <class C> class regex_traits;
template <class C, class Traits = regex_traits<C>> class basic_regex {
    void *room[4];
  public:
    using flag_type = regex_constants::syntax_option_type;
    static constexpr flag_type icase = regex_constants::icase, optimize = regex_constants::optimize,
        ECMAScript = regex_constants::ECMAScript, extended = regex_constants::extended;
    basic_regex() noexcept;
    explicit basic_regex(const C *, flag_type = ECMAScript);
    explicit basic_regex(const basic_string<C> &, flag_type = ECMAScript);
};
template <class I> class sub_match : public pair<I, I> {
  public:
    bool matched;
    ptrdiff_t length() const noexcept;
    string str() const;
    operator string() const;
    template <class T> bool operator==(const T &) const;
    template <class T> bool operator!=(const T &) const;
};
template <class I, class Allocator = allocator<sub_match<I>>> class match_results {
    void *room[4];
  public:
    match_results();
    size_t size() const noexcept;
    bool empty() const noexcept;
    ptrdiff_t length(size_t = 0) const, position(size_t = 0) const;
    string str(size_t = 0) const;
    const sub_match<I> &operator[](size_t) const, &prefix() const, &suffix() const;
};
using regex = basic_regex<char>;
using cmatch = match_results<const char *>;
using smatch = match_results<string::const_iterator>;
}
#define __TIDY_MATCH(name)                                                                         \
    template <class Text> bool name(const Text &, const regex &);                                  \
    template <class Text, class I> bool name(const Text &, match_results<I> &, const regex &);
__TIDY_MATCH(regex_match) __TIDY_MATCH(regex_search)
template <class Text, class Format> string regex_replace(const Text &, const regex &, const Format &);
} // namespace std
// clang-format on
