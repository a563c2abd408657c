// A program that asks for a cuBLAS routine by name gets the stub as well.
//
// For any other name the real dlsym must see the program as its caller, or RTLD_NEXT and
// RTLD_DEFAULT would change their meaning. So that call has to be a jump, and this file is always
// optimised. Sanitizer runtimes come here before they can run anything that they intercept.
#include "runtime_probe/preload/linker.h"

#include <dlfcn.h>

__attribute__((noinline)) Lookup *real_dlsym(void)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"};
    static Lookup *_Atomic real;
    for (size_t i = 0; !real && i < sizeof versions / sizeof *versions; i++)
        real = (Lookup *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return real;
}

static bool names_cublas(const char *name)
{
    for (const char *prefix = "cublas"; *prefix; prefix++, name++)
        if (*name != *prefix)
            return false;
    return true;
}

void *dlsym(void *handle, const char *name)
{
    if (handle != RTLD_NEXT && names_cublas(name))
        return linker_lookup(handle, name, __builtin_return_address(0));
    return real_dlsym()(handle, name);
}
