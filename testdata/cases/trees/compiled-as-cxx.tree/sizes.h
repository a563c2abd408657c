// With no `extern "C"`, the build must compile sizes.c as C++.
int elements_of(int rows, int cols);
