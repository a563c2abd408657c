// A function that is not followed reaches only the globals that it names, and what they lead to.
#include "../cases.h"
#include <stdio.h>

static int length, by_table, by_pointer;
static char message[64];
static int *const table[] = {&by_table};
static int *chosen;

static void log_progress(int step)
{
    TOO_LONG_TO_FOLLOW
    sprintf(message, "%d", step);
    fflush(stdout);
}

static void clear_through_table(void)
{
    TOO_LONG_TO_FOLLOW
    bzero(table[0], sizeof(int));
}

static void clear_chosen(void)
{
    TOO_LONG_TO_FOLLOW
    bzero(chosen, sizeof(int));
}

int main(void)
{
    cublasHandle_t h = new_handle();
    float *x = matrix(16, 1);
    length = by_table = by_pointer = 16;
    chosen = &by_pointer;
    log_progress(1);
    cublasSscal(h, by_table, &one, x, 1); // verdict: proved
    clear_through_table();
    cublasSscal(h, by_table, &one, x, 1); // verdict: undecided
    clear_chosen();
    cublasSscal(h, by_pointer, &one, x, 1); // verdict: undecided
    cublasSscal(h, length, &one, x, 1);     // verdict: proved
    return cublasDestroy(h);
}
