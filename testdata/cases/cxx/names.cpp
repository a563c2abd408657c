// Choices that are made by a name, and maps.
#include "../cases.h"

#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>

static float *buffer_for(const std::string &kind)
{
    if (kind == "wide")
        return matrix(64, 1);
    return matrix("narrow" != kind ? 16 : 4, 1);
}

void compared()
{
    cublasHandle_t h = new_handle();
    const char *plain = "wide";
    std::string name = "narrow";
    cublasSscal(h, 64, &one, buffer_for(plain), 1);   // verdict: proved
    cublasSscal(h, 16, &one, buffer_for("other"), 1); // verdict: proved
    cublasSscal(h, 16, &one, buffer_for(name), 1);    // expect: out-of-bounds
    name = "wi";
    name += "de";
    cublasSscal(h, 64, &one, buffer_for(name), 1); // verdict: proved
    name[0] = 's';
    cublasSscal(h, 64, &one, buffer_for(name), 1); // verdict: undecided
}

void numbered()
{
    cublasHandle_t h = new_handle();
    std::map<std::string, float *> weights;
    for (int i = 0; i < 3; i++)
        weights["layer" + std::to_string(i) + ".w"] = matrix(8 << i, 1);
    cublasSscal(h, 32, &one, weights.at("layer2.w"), 1); // verdict: proved
    cublasSscal(h, 32, &one, weights.at("layer1.w"), 1); // expect: out-of-bounds
}

struct Sized {
    int count = 4;
    float *data = matrix(4, 1);
    Sized() = default;
    explicit Sized(int n) : count(n), data(matrix(n, 1)) {}
};

void added_and_found()
{
    cublasHandle_t h = new_handle();
    std::unordered_map<int, Sized> all;
    all.emplace(1, 8);
    all.emplace(1, 2); // the first stays
    all.insert({2, Sized(6)});
    cublasSscal(h, 8, &one, all[1].data, 1);            // verdict: proved
    cublasSscal(h, all[3].count, &one, all[3].data, 1); // verdict: proved
    auto found = all.find(2);
    if (found != all.end())
        cublasSscal(h, 7, &one, found->second.data, 1); // expect: out-of-bounds
    if (all.find(9) != all.end())
        all[1].data = nullptr;
    cublasSscal(h, 8, &one, all[1].data, 1); // verdict: proved
}

void changed_through_an_iterator()
{
    std::map<int, float *> all;
    all[1] = matrix(8, 1);
    all[2] = matrix(8, 1);
    auto next = all.find(1);
    ++next;
    next->second = matrix(2, 1);
    cublasSscal(new_handle(), 8, &one, all[2], 1); // verdict: undecided
}

void changed_from_the_end()
{
    std::map<int, float *> all;
    all[1] = matrix(8, 1);
    std::prev(all.end())->second = matrix(2, 1);
    cublasSscal(new_handle(), 8, &one, all[1], 1); // verdict: undecided
}

void by_address()
{
    cublasHandle_t h = new_handle();
    Sized small(2), large(8);
    std::map<const Sized *, float *> velocity;
    for (const Sized *each : {&small, &large})
        velocity[each] = matrix(each->count, 1);
    cublasSscal(h, 8, &one, velocity[&large], 1); // verdict: proved
    cublasSscal(h, 8, &one, velocity[&small], 1); // expect: out-of-bounds
}

void by_an_address_from_the_loop()
{
    cublasHandle_t h = new_handle();
    std::map<float *, int> sizes;
    for (int i = 0; i < 100; i++) {
        float *x = matrix(8, 1);
        sizes[x] = 8;
        cublasSscal(h, 8, &one, x, 1); // verdict: proved
    }
}

void by_an_address_that_may_come_back()
{
    std::map<float *, int> sizes;
    float *old = matrix(8, 1);
    sizes[old] = 8;
    cudaFree(old);
    float *x = matrix(2, 1);
    cublasSscal(new_handle(), sizes.count(x) ? sizes[x] : 2, &one, x, 1); // verdict: undecided
}

void ended_by_a_null_character()
{
    cublasSscal(new_handle(), 64, &one, buffer_for("wide\0r"), 1); // verdict: undecided
}

struct Freeing {
    void operator()(float *data) const { cudaFree(data); }
};

void given_to_a_key_that_is_taken()
{
    std::map<int, std::unique_ptr<float, Freeing>> all;
    float *second = matrix(8, 1);
    all.emplace(1, matrix(8, 1));
    all.emplace(1, second);
    cublasSscal(new_handle(), 8, &one, second, 1); // verdict: undecided
}

void missing()
{
    std::map<int, float *> all;
    float *x;
    try {
        x = all.at(1);
    } catch (const std::out_of_range &) {
        x = matrix(8, 1);
    }
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: proved
}

int main(int, char **argv)
{
    cublasHandle_t h = new_handle();
    std::string second = argv[2];
    int rows = std::stoi(argv[1]), cols = std::stoi(second);
    cublasSscal(h, rows * std::stoi(second), &one, matrix(rows, cols), 1); // verdict: proved
    cublasSscal(h, rows, &one, matrix(cols, 1), 1);                        // verdict: conditional
}
