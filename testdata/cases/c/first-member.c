// C code inherits by making one struct the first member of another.
#include "../cases.h"

struct Layer;
struct Methods {
    void (*forward)(struct Layer *);
};
struct Layer {
    const struct Methods *methods;
    int width;
};
struct Dense {
    struct Layer base;
    float *weights;
};
struct Gated {
    struct Dense base;
    float *gate;
};

static void grow(struct Layer *layer)
{
    struct Dense *dense = (struct Dense *)layer;
    dense->weights = matrix(16, 1);
}

static void down_from_the_member(void)
{
    struct Dense dense = {.weights = matrix(8, 1)};
    grow(&dense.base);
    cublasSscal(new_handle(), 16, &one, dense.weights, 1); // verdict: proved
    void *context = &dense.base;
    struct Dense *again = context;
    cudaFree(again->weights);
    cublasSscal(new_handle(), 16, &one, dense.weights, 1); // expect: lifetime
}

static void through_two_levels(void)
{
    struct Gated gated = {{.weights = matrix(8, 1)}, matrix(4, 1)};
    void *middle = &gated.base;
    cublasSscal(new_handle(), 8, &one, ((struct Dense *)middle)->weights, 1);       // verdict: proved
    cublasSscal(new_handle(), 4, &one, ((struct Gated *)&gated.base.base)->gate, 1); // verdict: proved
    ((struct Layer *)&gated)->width = 9;
    cublasSscal(new_handle(), gated.base.base.width, &one, gated.gate, 1); // expect: out-of-bounds
}

static void forward_dense(struct Layer *layer)
{
    float *weights = ((struct Dense *)layer)->weights;
    cublasSscal(new_handle(), layer->width, &one, weights, 1); // verdict: proved
}

static const struct Methods dense_methods = {forward_dense};

int main(void)
{
    struct Dense dense = {{&dense_methods, 8}, matrix(8, 1)};
    struct Layer *layer = &dense.base;
    layer->methods->forward(layer);
    down_from_the_member();
    through_two_levels();
}
