// Rules of C++ that decide a size.
#include "../cases.h"

#include <functional>

struct Shape {
    int rows;
};

struct Padded : Shape {
    int pitch;
};

void assignment_to_a_base()
{
    Padded a{{4}, 8}, b{{6}, 16};
    Shape &shape = a;
    shape = b;
    cublasSscal(new_handle(), a.rows + a.pitch, &one, matrix(14, 1), 1); // verdict: proved
}

template <class... Sizes> static auto product_of(Sizes... sizes)
{
    return [sizes...] { return (sizes * ...); };
}

void a_captured_pack()
{
    cublasSscal(new_handle(), product_of(2, 8)(), &one, matrix(16, 1), 1); // verdict: proved
}

void a_wrapper_is_bound_anew()
{
    int rows = 4, columns = 4;
    auto chosen = std::ref(rows);
    chosen = std::ref(columns);
    chosen.get() = 8;
    cublasSscal(new_handle(), rows, &one, matrix(4, 1), 1);    // verdict: proved
    cublasSscal(new_handle(), columns, &one, matrix(4, 1), 1); // expect: out-of-bounds
}

void the_first_part_of_a_switch()
{
    int n = 4;
    switch (int old = n++; old) {
    default:
        break;
    }
    cublasSscal(new_handle(), n, &one, matrix(4, 1), 1); // verdict: undecided
}

// For some sizes the loop cannot run to its end, and so the last value is no evidence.
int main(int, char **argv)
{
    int n = atoi(argv[1]), side = 0;
    for (int i = 0; i < n; i++) {
        side = i + 1;
        if (side * side >= n)
            break;
    }
    if (n == 9)
        cublasSscal(new_handle(), side, &one, matrix(3, 1), 1); // verdict: undecided
}

#define EITHER_WAY(condition, ...) ((condition) ? __VA_ARGS__() : __VA_ARGS__())

void lambda_that_a_macro_expands_twice(bool flag)
{
    EITHER_WAY(flag, [&] {
        float alpha = 2;
        cublasSscal(new_handle(), 8, &alpha, matrix(8, 1), 1); // verdict: proved
    });
}

void loop_that_is_sure_to_throw()
{
    int size = 10;
    try {
        for (int i = 0; i < 4; i++, size += 5)
            if (i == 2)
                throw i;
    } catch (int) {
    }
    cublasSscal(new_handle(), size, &one, matrix(20, 1), 1); // verdict: undecided
}

void three_buffers_in_rotation(int steps)
{
    cublasHandle_t h = new_handle();
    float *last = matrix(8, 1), *now = matrix(8, 1), *next = matrix(8, 1);
    for (int step = 0; step < steps; step++) {
        cublasSaxpy(h, 8, &one, now, 1, next, 1); // verdict: proved
        float *spare = last;
        last = now, now = next, next = spare;
    }
}

template <class Real> struct Routines;
template <> struct Routines<float> {
    static constexpr auto scal = cublasSscal;
};

void through_a_class_of_traits()
{
    Routines<float>::scal(new_handle(), 8, &one, matrix(8, 1), 1); // verdict: proved
}
