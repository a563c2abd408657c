// Objects and functions that are kept in containers.
#include "../cases.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct Shallow {
    float *data;
    explicit Shallow(int count) : data(matrix(count, 1)) {}
    ~Shallow() { cudaFree(data); }
};

struct Movable {
    float *data;
    explicit Movable(int count) : data(matrix(count, 1)) {}
    Movable(Movable &&other) : data(other.data) { other.data = nullptr; }
    ~Movable() { cudaFree(data); }
};

void moved_or_made_in_place(cublasHandle_t h)
{
    std::vector<Movable> moved;
    moved.push_back(Movable(8));
    cublasSscal(h, 8, &one, moved[0].data, 1);
    std::vector<Shallow> in_place;
    in_place.emplace_back(8);
    cublasSscal(h, 8, &one, in_place[0].data, 1);
    auto owned = std::make_unique<Movable>(Movable(8));
    cublasSscal(h, 8, &one, owned->data, 1);
}

void copied_from_a_temporary(cublasHandle_t h)
{
    std::vector<Shallow> copied;
    copied.push_back(Shallow(8));
    cublasSscal(h, 8, &one, copied[0].data, 1); // expect: lifetime "within this call of `Shallow::~Shallow`"
}

struct Step {
    virtual ~Step() = default;
    virtual void apply(cublasHandle_t h, float *x) const = 0;
};

struct Short : Step {
    void apply(cublasHandle_t h, float *x) const override { cublasSscal(h, 4, &one, x, 1); }
};

struct Long : Step {
    void apply(cublasHandle_t h, float *x) const override { cublasSscal(h, 16, &one, x, 1); }
};

struct Pipeline {
    std::vector<std::unique_ptr<Step>> steps;
    Pipeline()
    {
        steps.push_back(std::make_unique<Short>());
        steps.push_back(std::make_unique<Long>());
    }
    void apply(cublasHandle_t h, float *x) const
    {
        for (const auto &step : steps)
            step->apply(h, x);
    }
};

void long_enough_for_every_step(cublasHandle_t h)
{
    Pipeline().apply(h, matrix(16, 1));
}

void too_short_for_one_step(cublasHandle_t h)
{
    Pipeline().apply(h, matrix(8, 1)); // expect: out-of-bounds
}

void functions_in_a_vector(cublasHandle_t h)
{
    float *x = matrix(8, 1);
    std::vector<std::function<void()>> all;
    all.push_back([=] { cublasSscal(h, 8, &one, x, 1); });
    all.push_back([=] { cublasSscal(h, 9, &one, x, 1); }); // expect: out-of-bounds
    for (const auto &each : all)
        each();
}

static void scale(cublasHandle_t h, float *x, std::optional<int> count = std::nullopt)
{
    cublasSscal(h, count.value_or(4), &one, x, 1);
}

void optional_sizes(cublasHandle_t h)
{
    std::optional<int> count = 100;
    count.reset();
    scale(h, matrix(4, 1), count);
    scale(h, matrix(4, 1));
    count = 6;
    if (count)
        scale(h, matrix(*count, 1), count);
    scale(h, matrix(5, 1), count); // expect: out-of-bounds
}

struct Named {
    std::string name;
    float *data;
    int count;
};

void a_name_is_not_the_rest_of_its_record(cublasHandle_t h)
{
    std::vector<Named> all;
    all.push_back({"bias", matrix(4, 1), 5});
    for (const Named &each : all) {
        puts(each.name.c_str());
        cublasSscal(h, each.count, &one, each.data, 1); // expect: out-of-bounds
    }
}

void change(int **count);

void a_copied_field_still_leads_somewhere(cublasHandle_t h)
{
    int count = 100;
    std::pair<int *, int> first(&count, 0), second = first;
    change(&second.first);
    cublasSscal(h, count, &one, matrix(4, 1), 1);
}

struct Deep {
    float *data = matrix(4, 4);
    Deep() = default;
    Deep(const Deep &) {}
    ~Deep() { cudaFree(data); }
};

void copies_have_memory_of_their_own(cublasHandle_t h)
{
    std::vector<Deep> first(2, Deep()), second = first;
    cublasSgemm(h, N, N, 4, 4, 4, &one, first[0].data, 4, first[1].data, 4, &zero, second[0].data, 4); // verdict: conditional
}

void rows_are_not_one_block(const float *on_device)
{
    std::vector<std::vector<float>> rows(10, std::vector<float>(8));
    cublasGetVector(8, sizeof(float), on_device, 1, rows[9].data(), 1);
    cublasGetVector(80, sizeof(float), on_device, 1, rows[0].data(), 1); // expect: out-of-bounds
}

void elements_die_with_their_vector(cublasHandle_t h)
{
    float *second;
    {
        std::vector<Movable> buffers;
        buffers.emplace_back(8);
        buffers.emplace_back(8);
        second = buffers[1].data;
        cublasSscal(h, 8, &one, second, 1);
    }
    cublasSscal(h, 8, &one, second, 1); // expect: lifetime
}

void elements_die_when_it_is_cleared(cublasHandle_t h)
{
    std::vector<std::unique_ptr<Movable>> buffers;
    buffers.push_back(std::make_unique<Movable>(8));
    float *first = buffers[0]->data;
    buffers.clear();
    cublasSscal(h, 8, &one, first, 1); // expect: lifetime
}

static std::vector<Movable> two_buffers()
{
    std::vector<Movable> buffers;
    buffers.emplace_back(8);
    buffers.emplace_back(8);
    return buffers;
}

void elements_that_outlive_their_vector(cublasHandle_t h)
{
    std::vector<Movable> returned = two_buffers(), swapped, assigned, one_by_one;
    cublasSscal(h, 8, &one, returned[1].data, 1);
    two_buffers().swap(swapped);
    cublasSscal(h, 8, &one, swapped[1].data, 1);
    assigned = two_buffers();
    cublasSscal(h, 8, &one, assigned[0].data, 1);
    for (Movable &buffer : two_buffers())
        one_by_one.push_back(std::move(buffer));
    cublasSscal(h, 8, &one, one_by_one[0].data, 1);

    std::vector<std::shared_ptr<Movable>> owners{std::make_shared<Movable>(8)};
    std::shared_ptr<Movable> kept = owners[0];
    {
        std::vector<std::shared_ptr<Movable>> copy = owners, repeated(2, kept), grown;
        grown.resize(3, kept);
        grown.insert(grown.end(), owners.begin(), owners.end());
    }
    cublasSscal(h, 8, &one, kept->data, 1);
    owners.clear();
    cublasSscal(h, 8, &one, kept->data, 1);
}

void elements_moved_in_bulk(cublasHandle_t h)
{
    std::vector<Movable> all, taken;
    {
        std::vector<Movable> some = two_buffers(), others = two_buffers();
        all.assign(std::make_move_iterator(some.begin()), std::make_move_iterator(some.end()));
        std::move(others.begin(), others.end(), std::back_inserter(taken));
    }
    cublasSscal(h, 8, &one, all[0].data, 1);
    cublasSscal(h, 8, &one, taken[0].data, 1);

    std::vector<std::shared_ptr<Movable>> copies(1);
    {
        std::vector<std::shared_ptr<Movable>> source;
        source.push_back(std::make_shared<Movable>(8));
        std::copy(source.begin(), source.end(), copies.begin());
    }
    cublasSscal(h, 8, &one, copies[0]->data, 1);
}

struct Sized {
    int count;
    explicit Sized(int n) : count(n) {}
    virtual ~Sized() = default;
    virtual int used() const { return count; }
};

struct Doubled : Sized {
    using Sized::Sized;
    int used() const override { return 2 * count; }
};

void made_by_an_inherited_constructor()
{
    std::unique_ptr<Sized> made = std::make_unique<Doubled>(4);
    cublasSscal(new_handle(), made->used(), &one, matrix(8, 1), 1); // verdict: proved
    cublasSscal(new_handle(), made->used(), &one, matrix(4, 1), 1); // expect: out-of-bounds
}
