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
