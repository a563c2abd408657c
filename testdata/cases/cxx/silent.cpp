// Correct programs whose pointers and sizes are set in roundabout ways.
#include <algorithm>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <functional>
#include <map>
#include <optional>
#include <sstream>
#include <thread>
#include <vector>

static float *device(int count)
{
    float *p;
    cudaMalloc(&p, count * sizeof(float));
    return p;
}

static void scale(cublasHandle_t h, int n, float *x)
{
    const float two = 2;
    cublasSscal(h, n, &two, x, 1);
}

struct Buffer {
    float *p = nullptr;
    Buffer() = default;
    Buffer(const Buffer &) : p(device(8)) {}
    Buffer(Buffer &&other) { std::swap(p, other.p); }
    Buffer &operator=(Buffer other)
    {
        std::swap(p, other.p);
        return *this;
    }
    ~Buffer() { cudaFree(p); }
    void allocate() { p = device(8); }
};

void copied_and_swapped(cublasHandle_t h)
{
    Buffer a, b;
    a.allocate();
    b = a;
    a = Buffer(b);
    scale(h, 8, a.p);
    scale(h, 8, b.p);
}

void moved_into_the_library(cublasHandle_t h)
{
    std::optional<Buffer> kept;
    float *x;
    {
        Buffer made;
        made.allocate();
        x = made.p;
        kept = std::move(made);
    }
    scale(h, 8, x);
}

void set_through_the_library(cublasHandle_t h)
{
    Buffer bound, mapped, wrapped, threaded, by_member;
    std::bind(&Buffer::allocate, &bound)();
    std::map<int, Buffer *> table;
    table[0] = &mapped;
    table[0]->allocate();
    for (Buffer &b : std::vector<std::reference_wrapper<Buffer>>{wrapped})
        b.allocate();
    std::thread(&Buffer::allocate, &threaded).join();
    (by_member.*&Buffer::allocate)();
    for (float *x : {bound.p, mapped.p, wrapped.p, threaded.p, by_member.p})
        scale(h, 8, x);
}

void size_that_is_read(cublasHandle_t h, std::istringstream &in)
{
    int n = 100;
    in >> n;
    scale(h, n, device(8));
}

void grown_by_an_inserter(const float *x)
{
    std::vector<float> host(1);
    std::fill_n(std::back_inserter(host), 7, 0.0f);
    cublasGetVector(8, sizeof(float), x, 1, host.data(), 1);
}

template <class F> struct Deferred {
    F action;
    ~Deferred() { action(); }
};

template <class F> static Deferred<F> defer(F action) { return {action}; }

void freed_at_the_end(cublasHandle_t h)
{
    float *x = device(8);
    auto cleanup = defer([&] { cudaFree(x); });
    scale(h, 8, x);
}

struct Root {
    float *p = nullptr;
    Root() {}
    explicit Root(int n) : p(device(n)) {}
};
struct Middle : virtual Root {};
struct Leaf : Middle {
    Leaf() : Root(8) {}
};

void virtual_base(cublasHandle_t h)
{
    scale(h, 8, Leaf().p);
}
