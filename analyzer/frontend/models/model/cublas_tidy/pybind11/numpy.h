// NumPy's arrays: tensors on the host, whose strides are given in bytes.
#pragma once

// clang-format off
namespace pybind11 {

// The cudaDataType of an element, or -1 if cuBLAS has no use for it.
template <class T> constexpr int type_code =
    std::is_same_v<T, float> ? CUDA_R_32F : std::is_same_v<T, double> ? CUDA_R_64F :
    std::is_same_v<T, std::complex<float>> ? CUDA_C_32F : std::is_same_v<T, std::complex<double>> ? CUDA_C_64F :
    std::is_same_v<T, int8_t> ? CUDA_R_8I : std::is_same_v<T, int32_t> ? CUDA_R_32I : -1;

struct Sizes : tidy::List {
    Sizes() noexcept {}
    Sizes(const tidy::List &list) noexcept : List(list) {}
    Sizes(std::initializer_list<long> items) noexcept : List(items) {}
    template <class I> Sizes(std::initializer_list<I> items) noexcept : List(items.begin(), items.size()) {}
    template <class I> Sizes(const std::vector<I> &items) noexcept : List(items.data(), items.size()) {}
    template <class I, size_t N> Sizes(const std::array<I, N> &items) noexcept : List(items.data(), N) {}

    size_t size() const noexcept { return length(); }
    long at(long index) const noexcept { return (*this)[index]; }
    long back() const noexcept { return (*this)[-1]; }
    const long *begin() const noexcept, *end() const noexcept, *data() const noexcept;
    operator std::vector<long>() const noexcept;
    friend bool operator==(const Sizes &a, const Sizes &b) noexcept { return a.equals(b); }
    friend bool operator!=(const Sizes &a, const Sizes &b) noexcept { return !a.equals(b); }
};

struct Strides : tidy::Model {
    tidy::Tensor array;
    long item_bytes;
    Strides(const tidy::Tensor &array, long item_bytes) noexcept : array(array), item_bytes(item_bytes) {}
    long operator[](long axis) const noexcept { return array.get_strides()[axis] * item_bytes; }
    operator Sizes() const noexcept { return tidy::unknown_list(); }
};

struct Format : tidy::Model {
    operator std::string() const noexcept;
    template <class Text> bool operator==(const Text &) const noexcept;
    template <class Text> bool operator!=(const Text &) const noexcept;
};
template <class T> struct format_descriptor { static std::string format() noexcept; };

struct buffer_info : tidy::Model {
    void *ptr;
    ssize_t itemsize, size, ndim;
    Sizes shape;
    Strides strides;
    Format format;

    buffer_info(const tidy::Tensor &array, long item_bytes) noexcept
        : itemsize(item_bytes), size(array.get_sizes().product()), ndim(array.get_sizes().length()),
          shape(array.get_sizes()), strides(array, item_bytes) {
        // The program reads the sizes only after this, too late for the pointer to know of them.
        if (!tidy::is_known(ndim))
            shape[1];
        ptr = array.get_data();
    }
    buffer_info(const void *, ssize_t, const std::string &, ssize_t, Sizes = {}, Sizes = {}, bool = false);
};

struct array : tidy::Tensor {
    enum { c_style = 1, f_style = 2, forcecast = 16 };

    array() noexcept : Tensor({0}, CUDA_R_64F, tidy::PAGEABLE, tidy::UNWRITTEN) {}
    array(const tidy::Tensor &tensor) noexcept : Tensor(tensor) {}
    template <class Object, class = std::enable_if_t<std::is_base_of_v<object, Object>>> array(const Object &);
    explicit array(const buffer_info &);

    ssize_t ndim() const noexcept { return get_sizes().length(); }
    ssize_t size() const noexcept { return get_sizes().product(); }
    ssize_t shape(ssize_t axis) const noexcept { return get_sizes()[axis]; }
    Sizes shape() const noexcept { return get_sizes(); }
    ssize_t itemsize() const noexcept { return tidy::element_size(get_type()); }
    ssize_t nbytes() const noexcept { return size() * itemsize(); }
    ssize_t strides(ssize_t axis) const noexcept { return get_strides()[axis] * itemsize(); }
    pybind11::dtype dtype() const;
    int flags() const noexcept { return is_dense() ? c_style : tidy::unknown() ? f_style : 0; }
    const void *data() const noexcept { return on_host().get_data(); }
    void *mutable_data() noexcept { return on_host().get_data(); }
    buffer_info request(bool = false) const noexcept { return {on_host(), itemsize()}; }

    const array &on_host() const noexcept { tidy::assume(get_place() == tidy::PAGEABLE); return *this; }
};
using buffer = array;

template <class T, int Flags = array::forcecast> struct array_t : array {
    array_t() noexcept : array(make({0}, tidy::UNWRITTEN)) {}
    array_t(const Sizes &shape) noexcept : array(make(shape, tidy::UNWRITTEN)) {}
    explicit array_t(ssize_t count) noexcept : array(make({count}, tidy::UNWRITTEN)) {}

    // These copy or share what is at the pointer, and its layout is not followed.
    array_t(const Sizes &shape, const T *, const object & = {}) noexcept : array(make(shape, tidy::WITH_DATA)) {}
    array_t(ssize_t count, const T *, const object & = {}) noexcept : array(make({count}, tidy::WITH_DATA)) {}
    array_t(const Sizes &shape, const Sizes &, const T * = nullptr, const object & = {}) noexcept
        : array(make(shape, tidy::WITH_DATA | tidy::IN_ANY_ORDER)) {}

    // These may convert the elements or their order.
    template <class Other, class = std::enable_if_t<std::is_base_of_v<object, Other> || std::is_base_of_v<array, Other>>>
    array_t(const Other &);
    explicit array_t(const buffer_info &);
    static array_t ensure(const object &);
    explicit operator bool() const noexcept { return true; }

    ssize_t itemsize() const noexcept { return sizeof(T); }
    ssize_t nbytes() const noexcept { return size() * sizeof(T); }
    ssize_t strides(ssize_t axis) const noexcept { return get_strides()[axis] * sizeof(T); }
    const T *data() const noexcept { return (T *)as_declared().get_data(); }
    T *mutable_data() noexcept { return (T *)as_declared().get_data(); }
    template <class... I> const T *data(I... index) const noexcept { return data() + offset(index...); }
    template <class... I> T *mutable_data(I... index) noexcept { return mutable_data() + offset(index...); }
    template <class... I> const T &at(I... index) const noexcept { return *data(index...); }
    template <class... I> T &mutable_at(I... index) noexcept { return *mutable_data(index...); }
    buffer_info request(bool = false) const noexcept { return {as_declared(), sizeof(T)}; }

    struct Unchecked : tidy::Model {
        array_t *whole;
        explicit Unchecked(array_t *whole) noexcept : whole(whole) {}
        template <class... I> T &operator()(I... index) const noexcept { return whole->mutable_at(index...); }
        template <class... I> T *data(I... index) const noexcept { return whole->mutable_data(index...); }
        template <class... I> T *mutable_data(I... index) const noexcept { return data(index...); }
        T &operator[](long index) const noexcept { return (*this)(index); }
        ssize_t shape(ssize_t axis) const noexcept { return whole->shape(axis); }
        ssize_t size() const noexcept { return whole->size(); }
    };
    template <long Rank = -1> Unchecked unchecked() const noexcept {
        tidy::assume(Rank < 0 || ndim() == Rank);
        return Unchecked(const_cast<array_t *>(this));
    }
    template <long Rank = -1> Unchecked mutable_unchecked() noexcept { return unchecked<Rank>(); }

  private:
    static tidy::Tensor make(const Sizes &shape, int made) noexcept {
        return {shape, type_code<T> < 0 ? (int)tidy::unknown() : type_code<T>, tidy::PAGEABLE,
                Flags & f_style ? made | tidy::IN_ANY_ORDER : made};
    }

    // pybind11 converts what Python passes to what the type says.
    const array &as_declared() const noexcept {
        tidy::assume(type_code<T> < 0 || get_type() == type_code<T>);
        tidy::assume(!(Flags & c_style) || is_dense());
        return on_host();
    }

    template <class... I> long offset(I... index) const noexcept {
        long axis = 0, sum = 0;
        ((sum += index * get_strides()[axis++]), ...);
        return sum;
    }
};

} // namespace pybind11
// clang-format on
