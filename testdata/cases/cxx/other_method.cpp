// A virtual call on an unknown object reaches only the overrides of that method.
#include "../cases.h"

struct Step {
    virtual void describe() {}
    virtual void run() {}
};

struct Scale : Step {
    float *x;
    int n;
    Scale(float *x, int n) : x(x), n(n) {}
    void describe() override {}
    void run() override
    {
        cublasSscal(new_handle(), n, &one, x, 1); // verdict: proved
    }
};

struct Other {
    virtual void run() {}
};

struct Shrink : Other {
    float *x = matrix(8, 1);
    int n = 8;
    void run() override
    {
        cublasSscal(new_handle(), n, &one, x, 1); // verdict: undecided
    }
};

Step *any_step();
Other *any_other();

int main()
{
    Scale scale(matrix(8, 1), 8);
    Step &step = scale;
    step.run();
    Shrink shrink;
    any_step()->describe();
    any_other()->run();
}
