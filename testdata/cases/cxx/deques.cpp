// Lists and deques, whose elements stay where they are.
#include "../cases.h"

#include <deque>
#include <list>
#include <numeric>
#include <vector>

struct Owned {
    float *data;
    explicit Owned(int count) : data(matrix(count, 1)) {}
    Owned(const Owned &) = delete;
    ~Owned() { cudaFree(data); }
};

void references_survive_growth()
{
    cublasHandle_t h = new_handle();
    std::deque<Owned> all;
    const Owned &first = all.emplace_back(8);
    all.emplace_back(4);
    all.emplace_back(4);
    cublasSscal(h, 8, &one, first.data, 1);  // verdict: proved
    cublasSscal(h, 8, &one, all[1].data, 1); // expect: out-of-bounds
}

void walked_both_ways()
{
    cublasHandle_t h = new_handle();
    std::list<Owned> all;
    all.emplace_back(8);
    all.emplace_back(6);
    for (const Owned &each : all)
        cublasSscal(h, 6, &one, each.data, 1); // verdict: proved
    for (auto each = all.begin(); each != all.end(); ++each)
        cublasSscal(h, 6, &one, each->data, 1); // verdict: proved
    for (auto each = all.rbegin(); each != all.rend(); ++each)
        cublasSscal(h, 8, &one, each->data, 1); // expect: out-of-bounds
}

void taken_from_the_front()
{
    cublasHandle_t h = new_handle();
    std::deque<Owned> all;
    all.emplace_back(2);
    all.emplace_back(8);
    float *oldest = all.front().data;
    all.pop_front();
    cublasSscal(h, 8, &one, all.front().data, 1); // verdict: proved
    cublasSscal(h, 2, &one, oldest, 1);           // expect: lifetime
}

void in_another_order()
{
    std::list<float *> all{matrix(8, 1), matrix(2, 1)}, more{matrix(8, 1)};
    all.reverse();
    more.push_front(matrix(2, 1));
    cublasSscal(new_handle(), 8, &one, all.front(), 1);  // verdict: undecided
    cublasSscal(new_handle(), 8, &one, more.front(), 1); // verdict: undecided
}

void product_by_a_lambda()
{
    std::vector<int> shape{2, 3, 4};
    int count = std::accumulate(shape.begin(), shape.end(), 1, [](int a, int b) { return a * b; });
    cublasSscal(new_handle(), 24, &one, matrix(count, 1), 1); // verdict: proved
}

void added_to_while_it_is_walked()
{
    cublasHandle_t h = new_handle();
    std::list<int> work{8};
    for (int count : work) {
        cublasSscal(h, 8, &one, matrix(count, 1), 1); // expect: out-of-bounds
        if (count == 8)
            work.push_back(2);
    }
}

void by_capacity()
{
    std::vector<int> none, some;
    some.push_back(1);
    some.push_back(2);
    cublasSscal(new_handle(), 8, &one, matrix(none.capacity() || !some.capacity() ? 1 : 8, 1), 1); // verdict: proved
    cublasSscal(new_handle(), 8, &one, matrix(some.capacity() == 2 ? 8 : 1, 1), 1);                // verdict: proved
    some.push_back(3);
    cublasSscal(new_handle(), 8, &one, matrix(some.capacity() == 3 ? 8 : 1, 1), 1); // verdict: undecided
}
