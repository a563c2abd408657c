// What one iteration leaves to the next, and what loops before the call leave to it.
#include "../cases.h"

#include <unistd.h>

void buffers_that_take_turns(void)
{
    cublasHandle_t h = new_handle();
    float *a = matrix(8, 8), *now = matrix(8, 8), *next = matrix(8, 8);
    for (int i = 0; i < 40; i++) {
        cublasSgemm(h, N, N, 8, 8, 8, &one, a, 8, now, 8, &zero, next, 8);
        float *old = now;
        now = next;
        next = old;
    }
}

void buffers_that_become_one(void)
{
    cublasHandle_t h = new_handle();
    float *a = matrix(8, 8), *now = matrix(8, 8), *next = matrix(8, 8);
    for (int i = 0; i < 40; i++) {
        cublasSgemm(h, N, N, 8, 8, 8, &one, a, 8, now, 8, &zero, next, 8); // expect: aliasing
        now = next;
    }
}

void a_mode_that_is_put_back(float *x)
{
    cublasHandle_t h = new_handle();
    float *norm = matrix(1, 1);
    for (int i = 0; i < 40; i++) {
        cublasSscal(h, 8, &one, x, 1);
        cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
        cublasSnrm2(h, 8, x, 1, norm);
        cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);
    }
}

void a_mode_that_stays(float *x)
{
    cublasHandle_t h = new_handle();
    float *norm = matrix(1, 1);
    for (int i = 0; i < 40; i++) {
        cublasSscal(h, 8, &one, x, 1); // expect: pointer-mode
        cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
        cublasSnrm2(h, 8, x, 1, norm);
    }
}

typedef struct {
    float *weights;
    int count;
} Layer;

static void make_layers(Layer *layers, int count)
{
    for (int i = 0; i < count; i++)
        layers[i] = (Layer){matrix(i + 1, 4), 4 * (i + 1)};
}

void many_layers(void)
{
    Layer layers[12];
    make_layers(layers, 12);
    for (int i = 0; i < 12; i++)
        cublasSscal(new_handle(), layers[i].count, &one, layers[i].weights, 1);
}

void each_with_the_size_of_the_next(void)
{
    Layer layers[12];
    make_layers(layers, 12);
    for (int i = 0; i < 11; i++)
        cublasSscal(new_handle(), layers[i + 1].count, &one, layers[i].weights, 1); // expect: out-of-bounds
}

static void read_options(int count, char **words, int *rows, int *columns)
{
    for (int letter; (letter = getopt(count, words, "r:c:")) != -1;)
        if (letter == 'r')
            *rows = atoi(optarg);
        else if (letter == 'c')
            *columns = atoi(optarg);
}

void sizes_from_options(int count, char **words)
{
    int rows = 300, columns = 20;
    read_options(count, words, &rows, &columns);
    cublasSscal(new_handle(), rows * columns, &one, matrix(rows, columns), 1); // verdict: proved
}

void options_that_must_be_given(int count, char **words)
{
    int rows = -1, columns = 0;
    read_options(count, words, &rows, &columns);
    cublasSger(new_handle(), rows, columns, &one, matrix(rows, 1), 1, matrix(columns, 1), 1, matrix(rows, columns), rows);
}

void wrong_for_the_defaults(int count, char **words)
{
    int rows = 300, columns = 20;
    read_options(count, words, &rows, &columns);
    cublasSscal(new_handle(), rows, &one, matrix(columns, 1), 1); // expect: out-of-bounds
}

void right_for_the_defaults_only(int count, char **words)
{
    int rows = 20, columns = 300;
    read_options(count, words, &rows, &columns);
    cublasSscal(new_handle(), rows, &one, matrix(columns, 1), 1); // verdict: conditional
}

void sizes_that_double(cublasHandle_t h)
{
    float *x = matrix(4096, 1);
    for (int n = 32; n <= 4096; n *= 2)
        cublasSscal(h, n, &one, x, 1);
    for (int n = 32; n <= 8192; n <<= 1)
        cublasSscal(h, n, &one, x, 1); // expect: out-of-bounds
}
