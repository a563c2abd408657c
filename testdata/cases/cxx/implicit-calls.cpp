// Code that the language calls where the source shows no call.
#include "../cases.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

static size_t bytes_in_use;

struct Counted {
    static void *operator new(size_t bytes)
    {
        bytes_in_use += bytes;
        return malloc(bytes);
    }
    static void operator delete(void *p)
    {
        bytes_in_use = 0;
        free(p);
    }
    char payload[24];
};

void operators_of_a_class()
{
    bytes_in_use = 0;
    Counted *object = new Counted;
    cublasSscal(new_handle(), bytes_in_use, &one, matrix(24, 1), 1); // verdict: proved
    cublasSscal(new_handle(), bytes_in_use, &one, matrix(23, 1), 1); // expect: out-of-bounds
    delete object;
    cublasSscal(new_handle(), bytes_in_use + 1, &one, matrix(1, 1), 1); // verdict: proved
}

struct Lease {
    int *free_rows;
    explicit Lease(int *rows) : free_rows(rows) {}
    ~Lease() { *free_rows += 8; }
};

void destructors_of_a_known_number()
{
    int rows = 0;
    {
        std::deque<Lease> leases;
        for (int i = 0; i < 5; i++)
            leases.emplace_back(&rows);
    }
    cublasSscal(new_handle(), rows, &one, matrix(40, 1), 1); // verdict: proved
    cublasSscal(new_handle(), rows, &one, matrix(39, 1), 1); // expect: out-of-bounds
}

static int retired;
struct Job {
    ~Job() { retired++; }
};
struct Quiet {
    float *data = nullptr;
    ~Quiet() { cudaFree(data); }
};

void destructors_of_an_unknown_number(int n)
{
    retired = 1;
    delete[] new Quiet[n];
    cublasSscal(new_handle(), retired, &one, matrix(4, 1), 1); // verdict: proved
    delete[] new Job[n];
    cublasSscal(new_handle(), retired, &one, matrix(4, 1), 1); // verdict: undecided
}

struct Steps {
    struct Iterator {
        int at, step;
        int operator*() const { return at; }
        void operator++() { at += step; }
        bool operator!=(const Iterator &end) const { return at < end.at; }
    };
    int count, step;
    Iterator begin() const { return {0, step}; }
    Iterator end() const { return {count, step}; }
};

void iterators_of_a_class()
{
    float *x = matrix(64, 1);
    for (int first : Steps{64, 16})
        cublasSscal(new_handle(), 16, &one, x + first, 1); // verdict: proved
    for (int first : Steps{65, 16})
        cublasSscal(new_handle(), 16, &one, x + first, 1); // expect: out-of-bounds
}

static int width;
template <int &size> void double_it() { size *= 2; }

void reference_as_a_template_argument()
{
    width = 8;
    double_it<width>();
    cublasSscal(new_handle(), width, &one, matrix(16, 1), 1); // verdict: proved
    cublasSscal(new_handle(), width, &one, matrix(15, 1), 1); // expect: out-of-bounds
}

void copy_of_a_function_with_state()
{
    std::function<int()> next = [size = 0]() mutable { return size += 8; };
    std::function<int()> copy = next;
    next();
    next();
    cublasSscal(new_handle(), copy(), &one, matrix(8, 1), 1); // verdict: proved
}

void reference_to_the_larger()
{
    int m = 4, n = 8;
    const int &larger = std::max(m, n);
    n = 2;
    cublasSscal(new_handle(), larger, &one, matrix(2, 1), 1); // verdict: proved
}

struct Link {
    Link *next;
};
struct Buffer {
    int count;
    Link link;
    float *data;
};

void record_around_a_field()
{
    Buffer buffer = {8, {nullptr}, matrix(8, 1)};
    Buffer *owner = (Buffer *)((char *)&buffer.link - offsetof(Buffer, link));
    cublasSscal(new_handle(), owner->count, &one, owner->data, 1); // verdict: proved
    owner->count = 9;
    cublasSscal(new_handle(), buffer.count, &one, buffer.data, 1); // expect: out-of-bounds
}

void address_in_two_halves()
{
    float *x = matrix(8, 1);
    uintptr_t high = (uintptr_t)x >> 32, low = (uintptr_t)x & 0xffffffff;
    cudaFree((void *)(high << 32 | low));
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: undecided
}
