// A size may change by a way that does not name it. Each length here is truly 16, and was 8.
#include "../cases.h"

#include <cstddef>
#include <cstdio>
#include <vector>

struct Shape {
    int rows, columns;
    mutable int cached;
    int &height()
    {
        TOO_LONG_TO_FOLLOW
        return rows;
    }
    void refresh() const
    {
        TOO_LONG_TO_FOLLOW
        cached = 16;
    }
};

struct Layer {
    Shape shape;
    int length;
};

static int *remembered;

static void remember(int *size)
{
    TOO_LONG_TO_FOLLOW
    remembered = size;
}

static void widen_owner(Shape *shape)
{
    TOO_LONG_TO_FOLLOW
    Layer *owner = (Layer *)shape;
    owner->length = 16;
}

static void fill_words(int *words)
{
    TOO_LONG_TO_FOLLOW
    words[1] = 16;
}

void through_a_result()
{
    Shape shape{8, 8, 8};
    shape.height() = 16;
    cublasSscal(new_handle(), shape.rows, &one, matrix(8, 1), 1); // verdict: undecided
}

void through_a_kept_address()
{
    int length = 4;
    remember(&length);
    length = 8;
    cublasSscal(new_handle(), length, &one, matrix(8, 1), 1); // verdict: proved
    *remembered = 16;
    cublasSscal(new_handle(), length, &one, matrix(8, 1), 1); // verdict: undecided
}

void through_a_constant_method()
{
    Shape shape{8, 8, 8};
    shape.refresh();
    cublasSscal(new_handle(), shape.rows, &one, matrix(8, 1), 1);   // verdict: proved
    cublasSscal(new_handle(), shape.cached, &one, matrix(8, 1), 1); // verdict: undecided
}

void through_a_first_member()
{
    Layer layer{{8, 8, 8}, 8};
    widen_owner(&layer.shape);
    cublasSscal(new_handle(), layer.length, &one, matrix(8, 1), 1); // verdict: undecided
}

void as_words()
{
    Shape shape{8, 8, 8};
    fill_words((int *)&shape);
    cublasSscal(new_handle(), shape.columns, &one, matrix(8, 1), 1); // verdict: undecided
}

void by_a_partial_copy()
{
    Shape shape{8, 8, 8}, large{16, 16, 16};
    memcpy(&shape, &large, offsetof(Shape, cached));
    cublasSscal(new_handle(), shape.columns, &one, matrix(8, 1), 1); // verdict: undecided
}

void through_an_equal_index(int **table, int i)
{
    table[0][0] = 8;
    table[1][0] = 16;
    cublasSscal(new_handle(), table[0][0], &one, matrix(8, 1), 1); // verdict: proved
    table[i][0] = 16;
    cublasSscal(new_handle(), table[0][0], &one, matrix(8, 1), 1); // verdict: undecided
}

void through_an_equal_row(std::vector<std::vector<int>> &rows, int i)
{
    rows[0][0] = 8;
    rows[i][0] = 16;
    cublasSscal(new_handle(), rows[0][0], &one, matrix(8, 1), 1); // verdict: undecided
}

class Stored {
    int length = 8;

  public:
    void load(FILE *file) { fread(this, sizeof *this, 1, file); }
    void scale()
    {
        cublasSscal(new_handle(), length, &one, matrix(8, 1), 1); // verdict: conditional
    }
};
