#include "sizes.h"

int elements_of(int rows, int cols)
{
    return rows * cols;
}
