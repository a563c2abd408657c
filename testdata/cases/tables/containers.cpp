#include "../cases.h"

#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

struct Stage {
    virtual ~Stage() = default;
    virtual void run(cublasHandle_t h) = 0;
};

struct Scale : Stage {
    Scale(const std::string &, int n) : n(n), x(matrix(n, 1)) {}
    Scale(const std::string &, double) : n(1), x(nullptr) {}
    void run(cublasHandle_t h) override
    {
        cublasSscal(h, n, &one, x, 1); // verdict: proved
    }
    int n;
    float *x;
};

struct Short : Stage {
    explicit Short(int n) : n(n), x(matrix(n - 1, 1)) {}
    void run(cublasHandle_t h) override
    {
        cublasSscal(h, n, &one, x, 1); // expect: out-of-bounds
    }
    int n;
    float *x;
};

// Some stages from a loop, and one more.
int main(int, char **argv)
{
    int depth = atoi(argv[1]), width = atoi(argv[2]);
    cublasHandle_t h = new_handle();
    Scale never_run("other", 0.5);
    std::vector<std::unique_ptr<Stage>> stages;
    for (int i = 0; i < depth; i++)
        stages.push_back(std::make_unique<Scale>("scale", width));
    stages.push_back(std::make_unique<Short>(width));
    for (auto &stage : stages)
        stage->run(h);
}

struct Block {
    explicit Block(int n) : n(n), x(matrix(n, 1)) {}
    int n;
    float *x;
};

void objects_in_place(int depth)
{
    cublasHandle_t h = new_handle();
    std::vector<Block> blocks;
    for (int i = 0; i < depth; i++)
        blocks.emplace_back(8 + i);
    for (const Block &block : blocks) {
        cublasSscal(h, block.n, &one, block.x, 1);     // verdict: proved
        cublasSscal(h, block.n + 1, &one, block.x, 1); // expect: out-of-bounds
    }
}

static void put(std::map<std::string, float *> &buffers, const std::string &name, int n)
{
    buffers[name] = matrix(n, 1);
}

void buffers_by_name(const std::string &any)
{
    cublasHandle_t h = new_handle();
    std::map<std::string, float *> buffers;
    put(buffers, "small", 4);
    put(buffers, "large", 8);
    cublasSscal(h, 8, &one, buffers["large"], 1);    // verdict: proved
    cublasSscal(h, 8, &one, buffers.at("small"), 1); // expect: out-of-bounds
    put(buffers, any, 2);
    cublasSscal(h, 8, &one, buffers["large"], 1); // verdict: undecided
}

void a_map_that_is_walked()
{
    cublasHandle_t h = new_handle();
    std::map<int, float *> buffers;
    float *x = buffers[3] = matrix(4, 1);
    for (const auto &entry : buffers)
        cudaFree(entry.second);
    cublasSscal(h, 4, &one, x, 1); // verdict: undecided
}

void a_key_that_changes()
{
    cublasHandle_t h = new_handle();
    std::map<std::string, float *> buffers;
    std::string name = "w";
    buffers[name] = matrix(4, 1);
    name.push_back('2');
    buffers[name] = matrix(8, 1);
    cublasSscal(h, 8, &one, buffers["w"], 1); // verdict: undecided
}

void sizes_from_a_stream_and_a_shape()
{
    int rows, cols;
    std::cin >> rows >> cols;
    std::vector<int> shape = {rows, cols, 2};
    int count = std::accumulate(shape.begin(), shape.end(), 1, std::multiplies<int>());
    cublasSscal(new_handle(), count, &one, matrix(rows, 2 * cols), 1); // verdict: proved
    cublasSscal(new_handle(), count, &one, matrix(rows, cols), 1);     // expect: out-of-bounds
}

struct Optimiser {
    float rate;
};

void the_widest_layer_and_a_scalar_in_a_field()
{
    std::vector<int> widths = {4, 16, 8};
    int widest = *std::max_element(widths.begin(), widths.end());
    Optimiser optimiser = {0.1f};
    cublasSscal(new_handle(), 16, &optimiser.rate, matrix(widest, 1), 1); // verdict: proved
}

void a_store_through_an_old_iterator()
{
    std::map<int, float *> buffers;
    buffers[1] = nullptr;
    auto first = buffers.begin();
    buffers[1] = matrix(8, 1);
    first->second = matrix(4, 1);
    cublasSscal(new_handle(), 8, &one, buffers[1], 1); // verdict: undecided
}
