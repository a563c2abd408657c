// A library cannot name the program's globals, whether or not its header is installed.
#include "../cases.h"
#include <algorithm>
#include <map>
#include <missing/images.hpp>
#include <vector>

static int length;

struct Key {
    int rank;
    bool operator<(const Key &other) const { length = 99; return rank < other.rank; }
};

struct Visitor {
    virtual void visit() { length = 99; }
};

static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static int by_value_counting(const void *a, const void *b) { length++; return by_value(a, b); }

void past_a_missing_library(const char *path)
{
    length = 16;
    images::Picture picture = images::read(path);
    picture.scale(2);
    cublasSscal(new_handle(), length, &one, matrix(16, 1), 1); // verdict: proved
    cublasSscal(new_handle(), length, &one, matrix(15, 1), 1); // expect: out-of-bounds
}

void given_an_object_with_methods()
{
    Visitor visitor;
    length = 16;
    images::walk(visitor);
    cublasSscal(new_handle(), length, &one, matrix(16, 1), 1); // verdict: undecided
}

void given_the_global_itself()
{
    length = 16;
    images::measure(length);
    cublasSscal(new_handle(), length, &one, matrix(16, 1), 1); // verdict: undecided
}

void past_containers_and_callbacks(void *block, int *ranks)
{
    std::map<void *, float> sizes;
    std::vector<int> order(4);
    length = 16;
    sizes[block] = 1;
    std::sort(order.begin(), order.end(), [](int a, int b) { return a > b; });
    qsort(ranks, 4, sizeof *ranks, by_value);
    cublasSscal(new_handle(), length, &one, matrix(16, 1), 1); // verdict: proved
}

void past_a_comparison_that_writes(std::vector<Key> &keys)
{
    length = 16;
    std::sort(keys.begin(), keys.end());
    cublasSscal(new_handle(), length, &one, matrix(16, 1), 1); // verdict: undecided
}

void past_a_callback_that_writes(int *ranks)
{
    length = 16;
    qsort(ranks, 4, sizeof *ranks, by_value_counting);
    cublasSscal(new_handle(), length, &one, matrix(16, 1), 1); // verdict: undecided
}

static int comparisons;
static int by_value_noting(const void *a, const void *b) { comparisons++; return by_value(a, b); }

void past_a_callback_that_writes_another(int *ranks)
{
    length = comparisons = 16;
    qsort(ranks, 4, sizeof *ranks, by_value_noting);
    cublasSscal(new_handle(), length, &one, matrix(16, 1), 1);      // verdict: proved
    cublasSscal(new_handle(), comparisons, &one, matrix(16, 1), 1); // verdict: undecided
}

void past_a_closure_that_writes(std::vector<int> &order)
{
    length = 16;
    std::sort(order.begin(), order.end(), [](int a, int b) { length++; return a > b; });
    cublasSscal(new_handle(), length, &one, matrix(16, 1), 1); // verdict: undecided
}

// No header of today declares this routine, but it is C, and takes its arguments by value.
void past_a_removed_routine(void *sparse)
{
    int n = 16, found = 16;
    float *x = matrix(n, 1);
    cusparseScsrmvOfOld(sparse, n, x, &found);
    cublasSscal(new_handle(), n, &one, x, 1);     // verdict: proved
    cublasSscal(new_handle(), found, &one, x, 1); // verdict: undecided
}
