// What becomes of pointers into a vector when the vector changes.
#include "../cases.h"

#include <algorithm>
#include <iterator>
#include <vector>

using Scales = std::vector<float>;

void outgrown()
{
    Scales scales(2, 1.0f);
    const float *alpha = scales.data();
    scales.push_back(2);
    cublasSscal(new_handle(), 8, alpha, matrix(8, 1), 1); // expect: lifetime
}

void reserved_later()
{
    Scales scales(2, 1.0f);
    const float *alpha = scales.data();
    scales.reserve(3);
    cublasSscal(new_handle(), 8, alpha, matrix(8, 1), 1); // expect: lifetime
}

void inserted()
{
    Scales scales(2, 1.0f);
    const float *alpha = scales.data();
    scales.insert(scales.begin(), 3, 2.0f);
    cublasSscal(new_handle(), 8, alpha, matrix(8, 1), 1); // expect: lifetime
}

void assigned_more()
{
    Scales scales(2, 1.0f), more(5, 1.0f);
    const float *alpha = scales.data();
    scales = more;
    cublasSscal(new_handle(), 8, alpha, matrix(8, 1), 1); // expect: lifetime
}

void shrunk_to_fit()
{
    Scales scales;
    scales.reserve(9);
    scales.push_back(1);
    const float *alpha = scales.data();
    scales.shrink_to_fit();
    cublasSscal(new_handle(), 8, alpha, matrix(8, 1), 1); // expect: lifetime
}

void within_the_reserve()
{
    Scales scales;
    scales.reserve(4);
    scales.push_back(1);
    const float *alpha = scales.data();
    scales.push_back(2);
    scales.resize(4);
    scales.clear();
    scales.push_back(3);
    cublasSscal(new_handle(), 8, alpha, matrix(8, 1), 1);
}

void same_size_again()
{
    Scales scales(2, 1.0f), others(2, 3.0f);
    const float *alpha = scales.data();
    scales.resize(2);
    scales = others;
    scales.shrink_to_fit();
    cublasSscal(new_handle(), 8, alpha, matrix(8, 1), 1); // verdict: proved
}

void perhaps_outgrown()
{
    Scales scales(4, 1.0f);
    scales.resize(5);
    const float *alpha = scales.data();
    scales.resize(6);
    cublasSscal(new_handle(), 8, alpha, matrix(8, 1), 1); // verdict: undecided
}

void grown_by_the_library(const Scales &more)
{
    Scales scales(2, 1.0f);
    const float *alpha = scales.data();
    std::copy(more.begin(), more.end(), std::back_inserter(scales));
    cublasSscal(new_handle(), 8, alpha, matrix(8, 1), 1); // verdict: undecided
}

void pointers_outlive_the_move()
{
    std::vector<float *> blocks;
    for (int i = 0; i < 6; i++)
        blocks.push_back(matrix(8, 1));
    cublasSscal(new_handle(), 8, &one, blocks[0], 1); // verdict: proved
    cublasSscal(new_handle(), 9, &one, blocks[5], 1); // expect: out-of-bounds
}

struct Copied {
    float *data = matrix(8, 1);
    ~Copied() { cudaFree(data); }
};

struct Moved {
    float *data = matrix(8, 1);
    Moved() = default;
    Moved(Moved &&other) noexcept : data(other.data) { other.data = nullptr; }
    ~Moved() { cudaFree(data); }
};

void elements_are_copied()
{
    std::vector<Copied> blocks(1);
    blocks.emplace_back();
    cublasSscal(new_handle(), 8, &one, blocks[0].data, 1); // expect: lifetime
}

void elements_are_moved()
{
    std::vector<Moved> blocks(1);
    blocks.emplace_back();
    float *first = blocks[0].data, *last = blocks[1].data;
    blocks.pop_back();
    cublasSscal(new_handle(), 8, &one, first, 1); // verdict: proved
    cublasSscal(new_handle(), 8, &one, last, 1);  // expect: lifetime
}

void grown_to_a_limited_length(int wanted)
{
    std::vector<float *> buffers;
    for (int i = 0, count = std::min(wanted, 16); i < count; i++)
        buffers.push_back(matrix(8, 1));
    for (float *x : buffers)
        cublasSscal(new_handle(), 8, &one, x, 1); // verdict: proved
}
