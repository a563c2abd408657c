// A number among a method's template arguments is not the object that it is called on.
#include "../cases.h"

struct Tile {
    float *data = matrix(8, 1);
    int length = 8;

    template <int Parts> void divide() { length /= Parts; }
    template <int Parts, bool Grows> void resize()
    {
        if (Grows)
            length *= Parts;
        else
            divide<Parts>();
    }
};

void shrinks_and_grows()
{
    cublasHandle_t h = new_handle();
    Tile tile, *same = &tile;
    tile.resize<2, true>();
    cublasSscal(h, tile.length, &one, tile.data, 1); // expect: out-of-bounds
    same->resize<2, false>();
    cublasSscal(h, tile.length, &one, tile.data, 1); // verdict: proved
}
