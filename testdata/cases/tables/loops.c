// Tables that a loop of unknown length fills.
#include "../cases.h"

void weights_sized_by_a_list(int layers, const int *dim)
{
    cublasHandle_t h = new_handle();
    float **w = malloc(layers * sizeof *w), **a = malloc((layers + 1) * sizeof *a);
    for (int i = 0; i < layers; i++)
        w[i] = matrix(dim[i + 1], dim[i]);
    for (int i = 0; i <= layers; i++)
        a[i] = matrix(dim[i], 1);
    for (int i = 0; i < layers; i++) {
        int m = dim[i + 1], n = dim[i];
        cublasSgemv(h, N, m, n, &one, w[i], m, a[i], 1, &zero, a[i + 1], 1); // verdict: proved
        cublasSscal(h, m * n + 1, &one, w[i], 1); // expect: out-of-bounds
        cublasSscal(h, m, &one, a[i], 1);         // verdict: conditional
    }
}

struct layer {
    int rows, cols;
    float *w, *bias;
};

void records_filled_in_two_loops(int count, int width)
{
    cublasHandle_t h = new_handle();
    struct layer *layers = malloc(count * sizeof *layers);
    for (int i = 0; i < count; i++) {
        layers[i].rows = width + i;
        layers[i].cols = 4;
    }
    for (int i = 0; i < count; i++) {
        layers[i].w = matrix(layers[i].rows, layers[i].cols);
        cudaMalloc((void **)&layers[i].bias, layers[i].cols);
    }
    for (struct layer *l = layers; l < layers + count; l++) {
        cublasSscal(h, l->rows * l->cols, &one, l->w, 1); // verdict: proved
        cublasScopy(h, l->cols, l->w, 1, l->bias, 1);     // expect: out-of-bounds
    }
}

void one_entry_is_freed(int count, int which)
{
    cublasHandle_t h = new_handle();
    float **x = malloc(count * sizeof *x);
    for (int i = 0; i < count; i++)
        x[i] = matrix(8, 1);
    cudaFree(x[0]);
    cublasSscal(h, 8, &one, x[0], 1); // expect: lifetime
    for (int i = 0; i < count; i++)
        cublasSscal(h, 8, &one, x[i], 1); // verdict: undecided
}

void a_later_iteration_frees_an_earlier_entry(int count)
{
    cublasHandle_t h = new_handle();
    float **x = malloc(count * sizeof *x);
    for (int i = 0; i < count; i++) {
        if (i > 0)
            cudaFree(x[i - 1]);
        x[i] = matrix(8, 1);
    }
    cublasSscal(h, 8, &one, x[0], 1); // verdict: undecided
}

static struct layer *new_layer(int rows)
{
    struct layer *layer = malloc(sizeof *layer);
    layer->rows = rows;
    layer->w = matrix(rows, 1);
    return layer;
}

void one_object_changes(int count)
{
    cublasHandle_t h = new_handle();
    struct layer **layers = malloc(count * sizeof *layers);
    for (int i = 0; i < count; i++)
        layers[i] = new_layer(8);
    for (int i = 0; i < count; i++)
        cublasSscal(h, layers[i]->rows, &one, layers[i]->w, 1); // verdict: proved
    layers[0]->rows = 9;
    for (int i = 0; i < count; i++)
        cublasSscal(h, layers[i]->rows, &one, layers[i]->w, 1); // verdict: undecided
}

void every_object_changes(int count)
{
    cublasHandle_t h = new_handle();
    struct layer **layers = malloc(count * sizeof *layers);
    for (int i = 0; i < count; i++)
        layers[i] = new_layer(8);
    for (int i = 0; i < count; i++)
        layers[i]->rows += i;
    cublasSscal(h, layers[0]->rows, &one, layers[0]->w, 1); // verdict: undecided
}

void one_record_changes(int count)
{
    cublasHandle_t h = new_handle();
    struct layer *layers = malloc(count * sizeof *layers);
    for (int i = 0; i < count; i++) {
        layers[i].rows = 8;
        layers[i].w = matrix(8, 1);
    }
    layers[0].rows = 9;
    for (int i = 0; i < count; i++)
        cublasSscal(h, layers[i].rows, &one, layers[i].w, 1); // verdict: undecided
}

int next_size(void);

void each_entry_has_a_size_of_its_own(int count)
{
    cublasHandle_t h = new_handle();
    struct layer **layers = malloc((count + 1) * sizeof *layers);
    for (int i = 0; i <= count; i++)
        layers[i] = new_layer(next_size());
    cublasSscal(h, layers[1]->rows, &one, layers[0]->w, 1); // verdict: undecided
}

void two_entries_may_be_one(int count)
{
    cublasHandle_t h = new_handle();
    float **x = malloc(count * sizeof *x), *a = matrix(4, 4);
    for (int i = 0; i < count; i++)
        x[i] = matrix(4, 1);
    for (int i = 0; i < count; i++)
        cublasSgemv(h, N, 4, 4, &one, a, 4, x[0], 1, &zero, x[i], 1); // verdict: undecided
}

void a_table_of_tables(int rows, int cols)
{
    cublasHandle_t h = new_handle();
    float ***x = malloc(rows * sizeof *x);
    for (int i = 0; i < rows; i++) {
        x[i] = malloc(cols * sizeof *x[i]);
        for (int j = 0; j < cols; j++)
            x[i][j] = matrix(i + 1, j + 1);
    }
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) {
            cublasSscal(h, (i + 1) * (j + 1), &one, x[i][j], 1); // verdict: proved
            cublasSscal(h, (i + 1) * (j + 2), &one, x[i][j], 1); // expect: out-of-bounds
        }
}

void the_largest_of_a_list(void)
{
    const struct layer shapes[] = {{2, 3}, {8, 4}, {5, 9}, {1, 1}, {2, 2}, {3, 3}, {4, 4}, {6, 6}};
    cublasHandle_t h = new_handle();
    int most = 0;
    for (int i = 0; i < 8; i++)
        most = shapes[i].rows > most ? shapes[i].rows : most;
    float *x = matrix(most, 1);
    for (int i = 0; i < 8; i++) {
        cublasSscal(h, shapes[i].rows, &one, x, 1); // verdict: proved
        cublasSscal(h, shapes[i].cols, &one, x, 1); // expect: out-of-bounds
    }
}

void two_buffers_are_swapped(int steps, int n)
{
    cublasHandle_t h = new_handle();
    float *a = matrix(n, n), *x = matrix(n, 1), *y = matrix(n, 1);
    for (int step = 0; step < steps; step++) {
        cublasSgemv(h, N, n, n, &one, a, n, x, 1, &zero, y, 1); // verdict: proved
        float *old = x;
        x = y;
        y = old;
    }
    cublasSscal(h, n, &one, x, 1); // verdict: proved
}

void two_buffers_take_turns(int steps, int n)
{
    cublasHandle_t h = new_handle();
    float *x[2] = {matrix(n, 1), matrix(n, 1)};
    for (int step = 0, now = 0; step < steps; step++, now = 1 - now)
        cublasScopy(h, n, x[now], 1, x[1 - now], 1); // verdict: proved
}

void the_third_of_three_buffers_is_short(int steps)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(8, 1), *y = matrix(8, 1), *z = matrix(4, 1);
    for (int step = 0; step < steps; step++) {
        cublasSscal(h, 8, &one, x, 1); // expect: out-of-bounds
        float *old = x;
        x = y;
        y = z;
        z = old;
    }
}

struct node {
    float *x;
    struct node *next;
};

static void scale_list(cublasHandle_t h, const struct node *node)
{
    if (!node)
        return;
    cublasSscal(h, 8, &one, node->x, 1); // expect: out-of-bounds
    scale_list(h, node->next);
}

void a_recursion_over_known_nodes(void)
{
    struct node last = {matrix(4, 1)}, middle = {matrix(8, 1), &last};
    scale_list(new_handle(), &(struct node){matrix(8, 1), &middle});
}
