// A function that is not followed has its effects: it hides no free, and spares what it cannot change.
#include "../cases.h"

struct Model {
    float *weights;
    int length, steps;
};

static int shared_length = 8, calls;
static float *registered;

static void release(float *p, int depth)
{
    if (depth > 0)
        release(p, depth - 1);
    else
        cudaFree(p);
}

static void count_step(struct Model *model)
{
    TOO_LONG_TO_FOLLOW
    model->steps++;
    calls++;
}

static void grow(struct Model *model)
{
    TOO_LONG_TO_FOLLOW
    model->length *= 2;
}

static void close_model(struct Model *model)
{
    TOO_LONG_TO_FOLLOW
    float *copy = model->weights;
    cudaFree(copy);
}

static void use_scratch(const float *input)
{
    TOO_LONG_TO_FOLLOW
    float *scratch = unwritten(8, 1);
    cudaMemcpy(scratch, input, 32, cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}

static void enrol(float *p)
{
    TOO_LONG_TO_FOLLOW
    registered = p;
}

void a_short_recursion_is_followed(void)
{
    float *x = matrix(8, 1);
    release(x, 2);
    cublasSscal(new_handle(), 8, &one, x, 1); // expect: lifetime
}

void a_long_one_may_free(int depth)
{
    float *x = matrix(8, 1), *y = matrix(8, 1);
    release(x, 100);
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: undecided
    cublasSscal(new_handle(), 8, &one, y, 1); // verdict: proved
}

void other_fields_stay_known(void)
{
    struct Model model = {matrix(8, 1), 8};
    count_step(&model);
    cublasSscal(new_handle(), model.length, &one, model.weights, 1); // verdict: proved
    cublasSscal(new_handle(), model.length, &one, model.weights, 2); // expect: out-of-bounds
    cublasSscal(new_handle(), model.steps, &one, model.weights, 1);  // verdict: undecided
    cublasSscal(new_handle(), shared_length, &one, model.weights, 1); // verdict: proved
}

void a_written_field_does_not(void)
{
    struct Model model = {matrix(8, 1), 8};
    grow(&model);
    cublasSscal(new_handle(), model.length, &one, model.weights, 1); // verdict: undecided
}

void freed_through_a_field(void)
{
    struct Model model = {matrix(8, 1), 8};
    float *x = model.weights;
    close_model(&model);
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: undecided
}

void its_own_memory_is_its_own(void)
{
    float *x = matrix(8, 1);
    use_scratch(x);
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: proved
}

void freed_under_another_name(void)
{
    float *x = matrix(8, 1);
    enrol(x);
    cudaFree(registered);
    cublasSscal(new_handle(), 8, &one, x, 1); // verdict: undecided
}

void freed_from_a_table(int which)
{
    float *table[] = {matrix(8, 1), matrix(8, 1)}, *second = table[1], *other = matrix(8, 1);
    cudaFree(table[which]);
    cublasSscal(new_handle(), 8, &one, second, 1); // verdict: conditional
    cublasSscal(new_handle(), 8, &one, other, 1);  // verdict: proved
}

void moved_by_realloc(void)
{
    float *factor = malloc(sizeof *factor);
    *factor = 2;
    float *more = realloc(factor, 64);
    cublasSscal(new_handle(), 8, more, matrix(8, 1), 1);   // verdict: proved
    cublasSscal(new_handle(), 8, factor, matrix(8, 1), 1); // expect: lifetime
}

static void scale(cublasHandle_t h, float *x, int n)
{
    cublasSscal(h, n, &one, x, 1); // verdict: proved
}

static void scale_twice(cublasHandle_t h, float *x, int n)
{
    cublasSscal(h, n, &one, x, 2); // verdict: undecided
}

static void self_contained_job(int n)
{
    scale(new_handle(), matrix(n, 1), n);
}

static void job_for_small_sizes(int n)
{
    scale_twice(new_handle(), matrix(64, 1), n);
}

void enqueue(void (*job)(int));

void jobs_that_are_run_elsewhere(void)
{
    job_for_small_sizes(4);
    enqueue(self_contained_job);
    enqueue(job_for_small_sizes);
}
