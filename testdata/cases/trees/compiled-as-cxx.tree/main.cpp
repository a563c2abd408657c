#include "../../cases.h"
#include "sizes.h"

int elements_of(const int *shape, int rank);

int main()
{
    cublasHandle_t h = new_handle();
    const int shape[] = {3, 4};
    cublasSscal(h, elements_of(3, 4), &one, matrix(3, 4), 1);     // verdict: proved
    cublasSscal(h, elements_of(3, 5), &one, matrix(3, 4), 1);     // expect: out-of-bounds
    cublasSscal(h, elements_of(shape, 2), &one, matrix(3, 4), 1); // verdict: undecided
}
