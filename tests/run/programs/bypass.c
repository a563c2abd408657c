// Lets one process take turns with and without the preload library, by rebinding its libraries'
// imports of cuBLAS routines. Equal processes differ in speed by more than the probe costs, and
// this leaves those differences out. Outside the probe it finds nothing to rebind.
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_IMPORTS = 4096 };

typedef struct {
    void **slot, *stub, *real;
} Import;

static Import imports[MAX_IMPORTS];
static int import_count;

int bypass_prepare(void); // gives the number of imports that lead to the probe
void bypass_set(bool is_bypassed);

static bool is_stub(const void *code)
{
    Dl_info info;
    return dladdr(code, &info) && strstr(info.dli_fname, "cublas-probe-preload");
}

// The probe does not see dlvsym.
static void *real_routine(const char *name)
{
    const char *library = strstr(name, "cublasLt") ? "libcublasLt.so.13" : "libcublas.so.13";
    return dlvsym(dlopen(library, RTLD_LAZY | RTLD_NOLOAD), name, library);
}

static void add_import(void **slot, const char *name)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    Import import = {slot, *slot, real_routine(name)};
    if (!import.real || import_count == MAX_IMPORTS ||
        mprotect((char *)slot - (uintptr_t)slot % page, page, PROT_READ | PROT_WRITE) != 0)
        abort();
    imports[import_count++] = import;
}

static uintptr_t entry_of(const struct link_map *module, int tag)
{
    for (const ElfW(Dyn) *entry = module->l_ld; entry->d_tag; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_ptr;
    return 0;
}

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
static void add_imports(const struct link_map *module, int table_tag, int size_tag)
{
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)entry_of(module, DT_SYMTAB);
    const char *names = (const char *)entry_of(module, DT_STRTAB);
    const ElfW(Rela) *table = (const ElfW(Rela) *)entry_of(module, table_tag);
    for (size_t i = 0; symbols && names && table && i < entry_of(module, size_tag) / sizeof *table;
         i++) {
        const char *name = names + symbols[ELF64_R_SYM(table[i].r_info)].st_name;
        void **slot = (void **)(module->l_addr + table[i].r_offset);
        if (strncmp(name, "cublas", strlen("cublas")) == 0 && is_stub(*slot))
            add_import(slot, name);
    }
}
// NOLINTEND(performance-no-int-to-ptr)

// Imports are bound at their first use, so call this once the work has been done once.
int bypass_prepare(void)
{
    import_count = 0;
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next) {
        add_imports(module, DT_JMPREL, DT_PLTRELSZ);
        add_imports(module, DT_RELA, DT_RELASZ);
    }
    return import_count;
}

void bypass_set(bool is_bypassed)
{
    for (int i = 0; i < import_count; i++)
        *imports[i].slot = is_bypassed ? imports[i].real : imports[i].stub;
}
