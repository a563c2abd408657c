// Layers whose number is an option, and layers that are told apart by their functions.
#include "../cases.h"

struct layer {
    int inputs, outputs;
    float *weights;
    void (*run)(cublasHandle_t, const struct layer *);
    struct layer *next;
};

static void scale(cublasHandle_t h, const struct layer *layer)
{
    cublasSscal(h, layer->inputs * layer->outputs, &one, layer->weights, 1); // verdict: proved
}

static void skip(cublasHandle_t h, const struct layer *layer) {}

static struct layer *before(struct layer *next, void (*run)(cublasHandle_t, const struct layer *))
{
    struct layer *made = calloc(1, sizeof *made);
    *made = (struct layer){3, 4, run == scale ? matrix(3, 4) : NULL, run, next};
    return made;
}

static void walk_a_list(cublasHandle_t h)
{
    for (struct layer *each = before(before(before(NULL, scale), skip), scale); each; each = each->next)
        each->run(h, each);
}

int main(int argc, char **argv)
{
    cublasHandle_t h = new_handle();
    walk_a_list(h);
    int count = argc > 1 ? atoi(argv[1]) : 3;
    struct layer *layers = calloc(count, sizeof *layers);
    for (int i = 0; i < count; i++) {
        layers[i].inputs = i ? layers[i - 1].outputs : 16;
        layers[i].outputs = 256 >> i;
        layers[i].weights = matrix(layers[i].inputs, layers[i].outputs);
    }
    for (int i = 0; i < count; i++) {
        cublasSscal(h, layers[i].outputs, &one, layers[i].weights, 1);
        cublasSscal(h, layers[i].outputs * layers[i].outputs, &one, layers[i].weights, 1); // expect: out-of-bounds
    }
    return 0;
}
