// Matrix objects whose data goes with each other's sizes.
#include "../cases.h"

#include <cassert>

struct Matrix {
    float *data;
    int rows, columns, step;
    const float *get() const { return data; }
};

void only_the_pointers(cublasHandle_t h, const Matrix &a, const Matrix &b, float *c)
{
    assert(a.columns == b.rows);
    cublasSgemm(h, N, N, a.rows, b.columns, a.columns, &one, b.get(), a.rows, a.get(), b.rows, &zero, c, a.rows); // expect: shape-mismatch "which belongs to B"
}

void only_the_lds(cublasHandle_t h, const Matrix *a, const Matrix *b, Matrix *c)
{
    cublasSgemm(h, N, N, a->rows, b->columns, a->columns, &one, a->data, b->step, b->data, a->step, &zero, c->data, c->step); // expect: leading-dimension "which belongs to B"
}

struct Product {
    Matrix left, right;

    void with_ops(bool turn, float *c)
    {
        int m = turn ? left.columns : left.rows, k = turn ? left.rows : left.columns;
        cublasSgemm(new_handle(), turn ? T : N, N, m, right.columns, k, &one, right.data, left.step, left.data, right.step, &zero, c, m); // expect: shape-mismatch
    }
};

void by_rows(cublasHandle_t h, const Matrix &a, const Matrix &b, float *c)
{
    cublasSgemm(h, N, N, b.columns, a.rows, a.columns, &one, b.data, b.step, a.data, a.step, &zero, c, b.columns);
}

void the_shared_size_from_either(cublasHandle_t h, const Matrix &a, const Matrix &b, float *c)
{
    cublasSgemm(h, T, N, a.columns, b.columns, a.rows, &one, a.data, b.rows, b.data, a.rows, &zero, c, a.columns);
}

void of_one_shape(cublasHandle_t h, const Matrix &a, const Matrix &b, float *c)
{
    assert(a.rows == b.rows && a.columns == b.columns);
    cublasSgemm(h, T, N, b.columns, a.columns, a.rows, &one, a.data, a.rows, b.data, a.rows, &zero, c, b.columns);
}

struct Square {
    float *data;
    int side;
};

void squares(cublasHandle_t h, const Square &a, const Square &b, float *c)
{
    cublasSgemm(h, N, N, a.side, b.side, a.side, &one, b.data, a.side, a.data, a.side, &zero, c, a.side);
}

struct Layer {
    float *weights, *values;
    int outputs, batch;
};

void objects_of_two_kinds(cublasHandle_t h, const Layer &layer, const Layer &next, int k, float *c)
{
    cublasSgemm(h, T, N, layer.outputs, next.batch, k, &one, next.weights, k, layer.values, k, &zero, c, layer.outputs);
}

void a_sum(cublasHandle_t h, const Matrix &a, const Matrix &b, float *c)
{
    cublasSgeam(h, N, N, b.rows, a.columns, &one, a.data, b.rows, &one, b.data, a.rows, c, b.rows);
}
