// A pointer that has been through an unmodelled container may be the one that is freed.
#include "../cases.h"

#include <functional>
#include <map>
#include <queue>

struct Owner {
    float *data = nullptr;
    ~Owner() { cudaFree(data); }
};

void owned_by_an_element()
{
    float *x = matrix(8, 1), *other = matrix(8, 1);
    std::map<int, Owner> owners;
    Owner &owner = owners[0];
    owner.data = x;
    owners.clear();
    cublasSscal(new_handle(), 8, &one, x, 1);     // verdict: undecided
    cublasSscal(new_handle(), 8, &one, other, 1); // verdict: proved
}

void queued()
{
    float *x = matrix(8, 1);
    std::queue<float *> queue;
    queue.push(x);
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: proved
    cudaFree(queue.front());
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: undecided
}

void freed_by_a_stored_task()
{
    float *x = matrix(8, 1);
    std::map<int, std::function<void()>> tasks;
    tasks[1] = [x] { cudaFree(x); };
    tasks.begin()->second();
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: undecided
}

void thrown()
{
    float *x = matrix(8, 1);
    try {
        throw x;
    } catch (float *caught) {
        cudaFree(caught);
    }
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: undecided
}

struct Pair {
    float *parts[2];
    float **begin() { return parts; }
    float **end() { return parts + 2; }
};

void range_of_a_class()
{
    Pair pair{{matrix(8, 1), matrix(8, 1)}};
    for (float *part : pair)
        cudaFree(part);
    cublasSscal(new_handle(), 8, &one, pair.parts[1], 1); // expect: lifetime
}

void freed_from_a_nested_field_at_an_unknown_index(int n)
{
    static struct {
        struct {
            float *data;
        } held;
    } slots[40];
    float *x = matrix(8, 1);
    slots[5].held.data = x;
    for (int i = 0; i < n; i++)
        cudaFree(slots[i % 40].held.data);
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: undecided
}
