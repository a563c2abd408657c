// A loop that follows pointers may reach any node, not only the first.
#include "../cases.h"

typedef struct Node {
    float *data;
    int length;
    struct Node *next;
} Node;

static Node *push(Node *rest, float *data, int length)
{
    Node *node = malloc(sizeof *node);
    *node = (Node){data, length, rest};
    return node;
}

void frees_them_all(void)
{
    float *last = matrix(8, 1), *other = matrix(8, 1);
    Node *list = push(push(push(NULL, last, 8), matrix(4, 1), 4), matrix(2, 1), 2);
    while (list) {
        Node *first = list;
        list = first->next;
        cudaFree(first->data);
        free(first);
    }
    cublasSscal(new_handle(), 8, &one, last, 1);  // expect: lifetime
    cublasSscal(new_handle(), 8, &one, other, 1); // verdict: proved
}

void changes_them_all(void)
{
    Node *last = push(NULL, matrix(8, 1), 8), *list = push(push(last, NULL, 0), NULL, 0);
    for (Node *node = list; node; node = node->next)
        node->length *= 2;
    cublasSscal(new_handle(), last->length, &one, last->data, 1); // expect: out-of-bounds
}

void only_counts_them(void)
{
    Node *last = push(NULL, matrix(8, 1), 8), *list = push(push(last, NULL, 0), NULL, 0);
    int count = 0;
    for (Node *node = list; node; node = node->next)
        count++;
    cublasSscal(new_handle(), last->length, &one, last->data, 1); // verdict: proved
}

void frees_more_than_are_followed(void)
{
    float *last = matrix(8, 1), *other = matrix(8, 1);
    Node *list = push(NULL, last, 8);
    for (int i = 0; i < 24; i++)
        list = push(list, matrix(4, 1), 4);
    for (; list; list = list->next)
        cudaFree(list->data);
    cublasSscal(new_handle(), 8, &one, last, 1);  // verdict: undecided
    cublasSscal(new_handle(), 8, &one, other, 1); // verdict: proved
}
