// Tables of sizes that a loop of unknown length fills.
#include "../cases.h"

#include <vector>

struct Problem {
    int rows, nodes;
};

void copied_sizes(const Problem *problems, int count)
{
    cublasHandle_t h = new_handle();
    int *dim = (int *)malloc(count * sizeof *dim);
    for (int i = 0; i < count; i++)
        dim[i] = problems[i].rows;
    float **x = (float **)malloc(count * sizeof *x);
    for (int i = 0; i < count; i++)
        x[i] = matrix(dim[i], 1);
    for (int i = 0; i < count; i++)
        cublasSscal(h, dim[i], &one, x[i], 1); // verdict: proved
    for (int i = 0; i < count; i++)
        cublasSscal(h, problems[i].rows, &one, x[i], 1); // verdict: proved
    for (int i = 0; i < count; i++)
        cublasSscal(h, 2 * dim[i], &one, x[i], 1); // expect: out-of-bounds
}

void parsed_sizes(int count, char **words)
{
    cublasHandle_t h = new_handle();
    std::vector<int> dim;
    for (int i = 0; i < count; i++)
        dim.push_back(atoi(words[i]));
    std::vector<float *> w(count - 1);
    for (int i = 0; i + 1 < count; i++)
        w[i] = matrix(dim[i], dim[i + 1]);
    for (int i = 0; i + 1 < count; i++)
        cublasSscal(h, dim[i] * dim[i + 1], &one, w[i], 1); // verdict: proved
    for (int i = 0; i + 1 < count; i++)
        cublasSscal(h, (dim[i] + 1) * dim[i + 1], &one, w[i], 1); // expect: out-of-bounds
}

void hidden_layers(int layers, int inputs, int hidden)
{
    cublasHandle_t h = new_handle();
    int *dim = (int *)malloc((layers + 1) * sizeof *dim);
    dim[0] = inputs;
    for (int i = 1; i <= layers; i++)
        dim[i] = hidden;
    float *x = matrix(hidden, 1);
    for (int i = 0; i < layers; i++)
        cublasSscal(h, dim[i + 1], &one, x, 1); // verdict: proved
}

void computed_sizes(int steps, int unit)
{
    cublasHandle_t h = new_handle();
    int *n = (int *)malloc(steps * sizeof *n);
    for (int i = 0; i < steps; i++)
        n[i] = (i + 1) * unit;
    float *x = matrix(steps, unit), *y = matrix(steps - 1, unit);
    for (int i = 0; i < steps; i++)
        cublasSscal(h, n[i], &one, x, 1); // verdict: proved
    for (int i = 0; i < steps; i++)
        cublasSscal(h, n[i], &one, y, 1); // expect: out-of-bounds
}

void one_size_changed(int count, int n, int which)
{
    cublasHandle_t h = new_handle();
    int *dim = (int *)malloc(count * sizeof *dim);
    for (int i = 0; i < count; i++)
        dim[i] = n;
    dim[which] = 2 * n;
    float *x = matrix(n, 1);
    for (int i = 0; i < count; i++)
        cublasSscal(h, dim[i], &one, x, 1); // expect: out-of-bounds
}

void each_from_the_last(int count, int n)
{
    cublasHandle_t h = new_handle();
    int *dim = (int *)malloc(count * sizeof *dim);
    dim[0] = n;
    for (int i = 1; i < count; i++)
        dim[i] = dim[i - 1] + 1;
    float *x = matrix(n + 1, 1);
    for (int i = 0; i < count; i++)
        cublasSscal(h, dim[i], &one, x, 1); // verdict: undecided
}

void largest_node(const Problem *problems, int count)
{
    cublasHandle_t h = new_handle();
    int last = 0;
    for (int i = 0; i < count; i++) {
        last = last < problems[i].nodes ? problems[i].nodes : last;
        last = last < problems[i].rows ? problems[i].rows : last;
    }
    int n = last;
    cublasSgemv(h, N, n, n, &one, matrix(n, n), n, matrix(n, 1), 1, &zero, matrix(n, 1), 1); // verdict: proved
}

void counted(const float *weights, int length)
{
    cublasHandle_t h = new_handle();
    int n = 0;
    for (int i = 0; i < length; i++)
        if (weights[i] > 0)
            n++;
    float *a = matrix(n, n), *x = matrix(n, 1);
    cublasSger(h, n, n, &one, x, 1, x, 1, a, n); // verdict: proved
    cublasSscal(h, n, &one, matrix(length, 1), 1); // verdict: proved
    cublasSscal(h, n, &one, matrix(length - 1, 1), 1); // verdict: undecided
}

void still_counting(const float *weights, int length)
{
    cublasHandle_t h = new_handle();
    int n = 0;
    for (int i = 0; i < length; i++) {
        float *a = matrix(n, n), *x = matrix(n, 1);
        cublasSger(h, n, n, &one, x, 1, x, 1, a, n); // verdict: undecided
        if (weights[i] > 0)
            n++;
    }
}

void left_from_the_last_iteration(int count, int n)
{
    cublasHandle_t h = new_handle();
    int used = 0;
    for (int i = 0; i < count; i++)
        used = (i + 1) * n;
    cublasSscal(h, used, &one, matrix(count, n), 1);     // verdict: proved
    cublasSscal(h, used, &one, matrix(count - 1, n), 1); // expect: out-of-bounds
}

void first_and_last_differ(int hidden)
{
    cublasHandle_t h = new_handle();
    std::vector<int> sizes;
    sizes.push_back(784);
    for (int i = 0; i < hidden; i++)
        sizes.push_back(200);
    sizes.push_back(10);
    std::vector<float *> w;
    for (int i = 0; i <= hidden; i++)
        w.push_back(matrix(sizes[i + 1], sizes[i]));
    for (int i = 0; i <= hidden; i++)
        cublasSscal(h, sizes[i + 1] * sizes[i], &one, w[i], 1); // verdict: proved
}

void all_alike_but_the_ends(int layers, int hidden)
{
    cublasHandle_t h = new_handle();
    std::vector<int> widths(layers + 3, hidden);
    widths.front() = 784;
    widths.back() = 10;
    cublasSscal(h, widths[1], &one, matrix(hidden, 1), 1);        // verdict: proved
    cublasSscal(h, widths[layers + 2], &one, matrix(10, 1), 1);   // verdict: proved
    cublasSscal(h, widths[0], &one, matrix(783, 1), 1);           // expect: out-of-bounds
}

void put_together_by_insertion()
{
    cublasHandle_t h = new_handle();
    std::vector<int> hidden = {64, 32}, widths = {10};
    widths.insert(widths.begin(), hidden.begin(), hidden.end());
    widths.insert(widths.begin(), 784);
    widths.insert(widths.end(), 2, 3);
    int sum = 0;
    for (int width : widths)
        sum += width;
    cublasSscal(h, sum, &one, matrix(896, 1), 1);                  // verdict: proved
    cublasSscal(h, widths[2] * widths[3], &one, matrix(319, 1), 1); // expect: out-of-bounds
}

void offsets_into_an_arena(int a, int b, int c)
{
    cublasHandle_t h = new_handle();
    int sizes[3] = {a, b, c}, offsets[4] = {0};
    for (int i = 0; i < 3; i++)
        offsets[i + 1] = offsets[i] + sizes[i];
    float *arena = matrix(offsets[3], 1);
    for (int i = 0; i < 3; i++)
        cublasSscal(h, sizes[i], &one, arena + offsets[i], 1); // verdict: proved
    for (int i = 0; i < 3; i++)
        cublasSscal(h, sizes[i], &one, arena + offsets[i + 1], 1); // expect: out-of-bounds
}
