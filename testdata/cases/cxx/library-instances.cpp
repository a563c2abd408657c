// Members of class templates that only the library's code uses.
#include "../cases.h"

#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <vector>

// Each use has an instance of its own, so that no other use instantiates it.
template <int use> struct Buffer {
    float *data;
    explicit Buffer(int n = 8) : data(matrix(n, 1)) {}
    Buffer(Buffer &&other) noexcept : data(other.data) { other.data = nullptr; }
    ~Buffer() { cudaFree(data); }
};

void made_by_the_library()
{
    cublasHandle_t h = new_handle();
    auto only = std::make_unique<Buffer<1>>(8);
    cublasSscal(h, 8, &one, only->data, 1); // verdict: proved
    auto shared = std::make_shared<Buffer<2>>(8);
    cublasSscal(h, 9, &one, shared->data, 1); // expect: out-of-bounds
    std::vector<Buffer<3>> row;
    row.emplace_back(8);
    cublasSscal(h, 8, &one, row[0].data, 1); // verdict: proved
    std::vector<Buffer<4>> pair(2);
    cublasSscal(h, 8, &one, pair[1].data, 1); // verdict: proved
    std::map<int, Buffer<5>> by_number;
    cublasSscal(h, 8, &one, by_number[3].data, 1); // verdict: proved
    std::optional<Buffer<6>> maybe;
    maybe.emplace(8);
    cublasSscal(h, 8, &one, maybe->data, 1); // verdict: proved
}

void destroyed_by_the_library()
{
    std::unique_ptr<Buffer<7>> owner(new Buffer<7>(8));
    float *x = owner->data;
    owner.reset();
    cublasSscal(new_handle(), 8, &one, x, 1); // expect: lifetime
}

struct Step {
    virtual ~Step() = default;
    virtual void run() = 0;
};
template <int count> struct Scale : Step {
    float *x = matrix(8, 1);
    void run() override
    {
        cublasSscal(new_handle(), count, &one, x, 1); // expect: out-of-bounds
    }
};

void virtual_method_of_an_instance()
{
    std::unique_ptr<Step> step = std::make_unique<Scale<9>>();
    step->run();
}

// It has no move constructor, so the library copies it, and a copy has a small buffer.
struct Cache {
    float *data = matrix(16, 1);
    Cache() = default;
    Cache(const Cache &) : data(matrix(4, 1)) {}
    Cache &operator=(const Cache &) { return *this; }
};

void copied_by_growth()
{
    std::vector<Cache> caches(1);
    cublasSscal(new_handle(), 16, &one, caches[0].data, 1); // verdict: proved
    caches.resize(8);
    cublasSscal(new_handle(), 16, &one, caches[0].data, 1); // expect: out-of-bounds
}

void assigned_by_swap()
{
    Cache large, small(large);
    std::swap(large, small);
    cublasSscal(new_handle(), 16, &one, large.data, 1); // verdict: proved
}

void counted_by_the_library()
{
    std::queue<int> waiting;
    waiting.push(1);
    cublasSscal(new_handle(), 4 * waiting.size(), &one, matrix(4, 1), 1); // verdict: undecided
    std::map<int, int> seen;
    seen[1] = 1;
    cublasSscal(new_handle(), 4 + seen.count(-1), &one, matrix(4, 1), 1); // verdict: proved
}

template <class Element> struct Deleter {
    void operator()(Element *data) { cudaFree(data); }
};

void freed_by_a_template()
{
    float *x = matrix(8, 1);
    std::unique_ptr<float, Deleter<float>> owner(x);
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: proved
    owner.reset();
    cublasSscal(new_handle(), 8, &one, x, 1); // expect: lifetime
}
