// What a loop has counted when something other than a bound ends it.
#include "../cases.h"

#include <stdio.h>

static int count_lines(FILE *file)
{
    char line[80];
    int lines = 0;
    while (fgets(line, sizeof line, file))
        lines++;
    return lines;
}

void lines_of_a_file(FILE *file)
{
    int rows = count_lines(file);
    cublasSscal(new_handle(), 3 * rows, &one, matrix(rows, 3), 1); // verdict: proved
    cublasSscal(new_handle(), 4 * rows, &one, matrix(rows, 3), 1); // expect: out-of-bounds
}

void two_counts_of_one_loop(FILE *file)
{
    int points = 0, numbers = 0;
    float x, y;
    for (; fscanf(file, "%f %f", &x, &y) == 2; points++)
        numbers += 2;
    cublasSscal(new_handle(), numbers, &one, matrix(points, 2), 1); // verdict: proved
}

void two_files(FILE *first, FILE *second)
{
    float *x = matrix(count_lines(first), 1);
    cublasSscal(new_handle(), count_lines(second), &one, x, 1); // verdict: undecided
}

void left_before_the_bound(void)
{
    cublasHandle_t h = new_handle();
    float *basis = matrix(40, 1), norm;
    int steps = 0;
    for (; steps < 39; steps++) {
        cublasSnrm2(h, 40, basis, 1, &norm);
        if (norm < 1e-6f)
            break;
    }
    cublasSscal(h, 1, &one, basis + steps, 1);     // verdict: proved
    cublasSscal(h, 1, &one, matrix(9, 1) + steps, 1); // verdict: undecided
}

// The count may be 0, and does not come from outside.
void until_the_data_says_so(const float *x)
{
    int count = 0;
    while (x[count] > 0)
        count++;
    cublasSscal(new_handle(), 1, &one, matrix(count, 1), 1); // verdict: undecided
}
