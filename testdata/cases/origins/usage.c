// Programs that check their input, and stop if it is wrong.
#include "../cases.h"

#include <stdio.h>

static void die(const char *message)
{
    fputs(message, stderr);
    exit(1);
}

void checked_by_a_helper(FILE *file)
{
    int dim, words, heads;
    if (fscanf(file, "%d %d %d", &dim, &words, &heads) != 3 || words <= dim)
        die("bad sizes");
    if (heads > dim)
        puts("many heads");
    cublasSscal(new_handle(), dim, &one, matrix(words, 1), 1); // verdict: proved
    cublasSscal(new_handle(), heads, &one, matrix(dim, 1), 1); // verdict: conditional
    cublasSscal(new_handle(), words, &one, matrix(dim, 1), 1); // expect: out-of-bounds
}

int main(int argc, char **argv)
{
    int count = 48, seed = 1;
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "-n") && i + 1 < argc)
            count = atoi(argv[++i]);
        else if (!strcmp(argv[i], "-s") && i + 1 < argc)
            seed = atoi(argv[++i]);
        else
            return 2;
    }
    srand(seed);
    cublasSscal(new_handle(), count, &one, matrix(count, 1), 1); // verdict: proved
    cublasSscal(new_handle(), count, &one, matrix(48, 1), 1);    // verdict: conditional
    cublasSscal(new_handle(), count, &one, matrix(40, 1), 1);    // expect: out-of-bounds
    return 0;
}
