// What stays open for a caller's or the input's sake is conditional, and no gap is to blame.
#include "../cases.h"
#include <stdio.h>

void passes_on_a_table(cublasHandle_t h, int n, float **matrices, int *pivots, int *info, int count)
{
    cublasSgetrfBatched(h, n, matrices, n, pivots, info, count); // verdict: conditional
}

float **table_from_elsewhere(void);

void passes_on_a_table_from_a_gap(cublasHandle_t h, int n, int *pivots, int *info, int count)
{
    cublasSgetrfBatched(h, n, table_from_elsewhere(), n, pivots, info, count); // verdict: undecided
}

void takes_weights_from_a_file(FILE *file)
{
    int length;
    fread(&length, sizeof length, 1, file);
    fseek(file, 0, SEEK_END);
    float *weights = matrix(ftell(file), 1);
    cublasSscal(new_handle(), length, &one, weights, 1); // verdict: conditional
}

void generates_until_the_last_token(int steps, int room, int width)
{
    cublasHandle_t h = new_handle();
    float *cache = matrix(room, width), *exact = matrix(steps, width);
    for (int position = 0; position < steps; position++) {
        cublasSscal(h, width, &one, cache + position * width, 1);       // verdict: conditional
        cublasSscal(h, width, &one, exact + position * width, 1);       // verdict: proved
        cublasSscal(h, width, &one, exact + (position + 1) * width, 1); // verdict: undecided
        if (rand() == 1)
            break;
    }
}
