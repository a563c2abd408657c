// The last owner frees, and no other does.
#include "../cases.h"

#include <memory>
#include <utility>
#include <vector>

static void scale(float *x)
{
    cublasSscal(new_handle(), 8, &one, x, 1);
}

static std::shared_ptr<float> shared()
{
    return std::shared_ptr<float>(matrix(8, 1), [](float *p) { cudaFree(p); });
}

struct Buffer {
    float *data = matrix(8, 1);
    ~Buffer() { cudaFree(data); }
};

struct Holder {
    std::shared_ptr<Buffer> buffer;
    explicit Holder(std::shared_ptr<Buffer> given) : buffer(std::move(given)) {}
};

struct Free {
    void operator()(float *p) const { cudaFree(p); }
};

void keep(const std::shared_ptr<float> &owner);

void kept_by_a_copy()
{
    std::shared_ptr<float> outer;
    {
        auto inner = shared();
        outer = inner;
        outer = outer;
    }
    scale(outer.get());
}

void kept_by_containers_and_captures()
{
    std::vector<std::shared_ptr<float>> all;
    auto first = shared(), second = shared(), third = shared();
    float *x = first.get(), *y = second.get(), *z = third.get();
    all.push_back(first);
    auto use = [second] { return second.get(); };
    auto pair = std::make_pair(third, 1);
    first.reset();
    second = nullptr;
    third = shared();
    scale(x);
    scale(y);
    scale(z);
}

void kept_by_a_member_a_cast_or_an_alias()
{
    auto buffer = std::make_shared<Buffer>();
    Holder holder(buffer), copy = holder;
    std::shared_ptr<float> alias(buffer, buffer->data);
    auto constant = std::const_pointer_cast<const Buffer>(buffer);
    buffer.reset();
    holder.buffer.reset();
    copy.buffer.reset();
    constant.reset();
    scale(alias.get());
}

void kept_by_somebody_else()
{
    auto owner = shared();
    float *x = owner.get();
    keep(owner);
    owner.reset();
    scale(x);
}

void moved()
{
    auto from = shared();
    auto to = std::move(from);
    from.reset();
    scale(to.get());
}

void owned_by_a_temporary()
{
    float *x = shared().get();
    scale(x); // expect: lifetime
}

void after_the_last_owner()
{
    auto buffer = std::make_shared<Buffer>();
    float *x = buffer->data;
    Holder{buffer};
    scale(x);
    buffer.reset();
    scale(x); // expect: lifetime "Buffer::~Buffer"
}

void replaced()
{
    std::shared_ptr<float> owner(matrix(8, 1), Free());
    float *x = owner.get();
    owner.reset(matrix(8, 1), cudaFree);
    scale(owner.get());
    scale(x); // expect: lifetime
}

void a_vector_that_may_or_must_move(const float *on_device)
{
    std::vector<float> host(8);
    host.reserve(100);
    float *reserved = host.data();
    host.resize(100);
    cublasGetVector(8, sizeof(float), on_device, 1, reserved, 1);
    std::vector<float> small(8);
    float *stale = small.data();
    small.resize(100);
    cublasGetVector(8, sizeof(float), on_device, 1, stale, 1); // expect: lifetime
}
