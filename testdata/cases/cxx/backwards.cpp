// A backward pass walks its layers with a reverse iterator.
#include "../cases.h"
#include <algorithm>
#include <memory>
#include <vector>

struct Layer {
    virtual ~Layer() = default;
    virtual int backward(cublasHandle_t h, int width) = 0;
};

struct Dense : Layer {
    int inputs, outputs;
    float *gradient;
    Dense(int inputs, int outputs) : inputs(inputs), outputs(outputs), gradient(matrix(outputs, 1)) {}
    int backward(cublasHandle_t h, int width) override
    {
        cublasSscal(h, width, &one, gradient, 1); // verdict: proved
        return inputs;
    }
};

int main()
{
    std::vector<std::unique_ptr<Layer>> layers;
    layers.push_back(std::make_unique<Dense>(64, 32));
    layers.push_back(std::make_unique<Dense>(32, 10));
    int width = 10;
    for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer)
        width = (*layer)->backward(new_handle(), width);
}

struct Buffer {
    float *data;
    int length;
};

void by_each_operator()
{
    std::vector<Buffer> buffers = {{matrix(8, 1), 8}, {matrix(4, 1), 4}};
    std::vector<Buffer>::reverse_iterator it;
    it = buffers.rbegin();
    cublasHandle_t h = new_handle();
    cublasSscal(h, it->length, &one, (*it).data, 1); // verdict: proved
    cublasSscal(h, 8, &one, it->data, 1);            // expect: out-of-bounds
    it++;
    cublasSscal(h, 8, &one, it->data, 1); // verdict: proved
    --it;
    it->length = 2;
    cublasSscal(h, 2 * buffers[1].length, &one, it->data, 1); // verdict: proved
}

void by_an_operation_with_no_model()
{
    std::vector<int> sizes = {4, 8};
    std::sort(sizes.rbegin(), sizes.rend());
    cublasSscal(new_handle(), sizes[0], &one, matrix(4, 1), 1); // verdict: undecided
    sizes = {4, 4};
    *(sizes.rbegin() + 1) = 8;
    cublasSscal(new_handle(), sizes[0], &one, matrix(4, 1), 1); // verdict: undecided
}
