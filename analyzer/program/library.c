#include "analyzer/program/library.h"

#include "analyzer/ir/offload.h"
#include "common/text.h"

#include <math.h>
#include <string.h>

#define HOST .space = SPACE_HOST
#define DEVICE .space = SPACE_DEVICE
#define PINNED .space = SPACE_PINNED
#define MANAGED .space = SPACE_MANAGED
#define COPY .pointer = 1, .source = 2, .size = 3

static const LibraryFunction functions[] = {
    {"malloc", LIBRARY_ALLOCATE, HOST, .size = 1},
    {"alloca", LIBRARY_ALLOCATE, HOST, .size = 1},
    {"valloc", LIBRARY_ALLOCATE, HOST, .size = 1},
    {"_mm_malloc", LIBRARY_ALLOCATE, HOST, .size = 1},
    {"mkl_malloc", LIBRARY_ALLOCATE, HOST, .size = 1},
    {"aligned_alloc", LIBRARY_ALLOCATE, HOST, .size = 2},
    {"memalign", LIBRARY_ALLOCATE, HOST, .size = 2},
    {"posix_memalign", LIBRARY_ALLOCATE, HOST, .pointer = 1, .size = 3},
    {"calloc", LIBRARY_ALLOCATE_ZEROS, HOST, .size = 1, .factor = 2},
    {"realloc", LIBRARY_REALLOCATE, HOST, .size = 2},
    {"cudaMalloc", LIBRARY_ALLOCATE, DEVICE, .pointer = 1, .size = 2},
    {"cudaMallocAsync", LIBRARY_ALLOCATE, DEVICE, .pointer = 1, .size = 2, .stream = 3},
    {"cudaMallocFromPoolAsync", LIBRARY_ALLOCATE, DEVICE, .pointer = 1, .size = 2, .stream = 4},
    {"cudaMallocManaged", LIBRARY_ALLOCATE, MANAGED, .pointer = 1, .size = 2},
    {"cudaMallocHost", LIBRARY_ALLOCATE, PINNED, .pointer = 1, .size = 2},
    {"cudaHostAlloc", LIBRARY_ALLOCATE, PINNED, .pointer = 1, .size = 2},
    {"cudaMallocPitch", LIBRARY_ALLOCATE_PITCHED, DEVICE},
    {"cuMemAlloc", LIBRARY_ALLOCATE, DEVICE, .pointer = 1, .size = 2},
    {"cuMemAllocAsync", LIBRARY_ALLOCATE, DEVICE, .pointer = 1, .size = 2, .stream = 3},
    {"cuMemAllocManaged", LIBRARY_ALLOCATE, MANAGED, .pointer = 1, .size = 2},
    {"cuMemAllocHost", LIBRARY_ALLOCATE, PINNED, .pointer = 1, .size = 2},
    {"cuMemHostAlloc", LIBRARY_ALLOCATE, PINNED, .pointer = 1, .size = 2},
    {"cuMemAllocPitch", LIBRARY_ALLOCATE_PITCHED, DEVICE},
    {"acc_malloc", LIBRARY_ALLOCATE, DEVICE, .size = 1},
    {"omp_target_alloc", LIBRARY_ALLOCATE, DEVICE, .size = 1},

    {"free", LIBRARY_FREE, HOST},
    {"_mm_free", LIBRARY_FREE, HOST},
    {"mkl_free", LIBRARY_FREE, HOST},
    {"cudaFree", LIBRARY_FREE, DEVICE},
    {"cudaFreeHost", LIBRARY_FREE, PINNED},
    {"cudaFreeAsync", LIBRARY_FREE, DEVICE, .stream = 2},
    {"cuMemFree", LIBRARY_FREE, DEVICE},
    {"cuMemFreeHost", LIBRARY_FREE, PINNED},
    {"cuMemFreeAsync", LIBRARY_FREE, DEVICE, .stream = 2},
    {"acc_free", LIBRARY_FREE, DEVICE},
    {"omp_target_free", LIBRARY_FREE, DEVICE},

    {"memcpy", LIBRARY_COPY, HOST, COPY},
    {"memmove", LIBRARY_COPY, HOST, COPY},
    {"cudaMemcpy", LIBRARY_COPY, DEVICE, COPY},
    {"cudaMemcpyAsync", LIBRARY_COPY, DEVICE, COPY, .stream = 5},
    {"cuMemcpy", LIBRARY_COPY, DEVICE, COPY},
    {"cuMemcpyHtoD", LIBRARY_COPY, DEVICE, COPY},
    {"cuMemcpyDtoH", LIBRARY_COPY, DEVICE, COPY},
    {"cuMemcpyDtoD", LIBRARY_COPY, DEVICE, COPY},
    {"cuMemcpyHtoDAsync", LIBRARY_COPY, DEVICE, COPY, .stream = 4},
    {"cuMemcpyDtoHAsync", LIBRARY_COPY, DEVICE, COPY, .stream = 4},
    {"cuMemcpyAsync", LIBRARY_COPY, DEVICE, COPY, .stream = 4},
    {"cuMemcpyDtoDAsync", LIBRARY_COPY, DEVICE, COPY, .stream = 4},
    {"cudaMemcpyToSymbol", LIBRARY_COPY, DEVICE, COPY, .symbol = 1, .offset = 4},
    {"cudaMemcpyFromSymbol", LIBRARY_COPY, DEVICE, COPY, .symbol = 2, .offset = 4},
    {"cudaMemcpyToSymbolAsync", LIBRARY_COPY, DEVICE, COPY, .stream = 6, .symbol = 1, .offset = 4},
    {"cudaMemcpyFromSymbolAsync", LIBRARY_COPY, DEVICE, COPY, .stream = 6, .symbol = 2,
     .offset = 4},
    {"acc_memcpy_to_device", LIBRARY_COPY, DEVICE, COPY},
    {"acc_memcpy_from_device", LIBRARY_COPY, DEVICE, COPY},
    {"cudaMemcpy2D", LIBRARY_COPY_PITCHED, DEVICE},
    {"cudaMemcpy2DAsync", LIBRARY_COPY_PITCHED, DEVICE, .stream = 8},
    {"memset", LIBRARY_SET, HOST, .size = 3},
    {"cudaMemset", LIBRARY_SET, DEVICE, .size = 3},
    {"cudaMemsetAsync", LIBRARY_SET, DEVICE, .size = 3, .stream = 4},

    {"cudaHostRegister", LIBRARY_RELOCATE, .source = 1},
    {"cuMemHostRegister", LIBRARY_RELOCATE, .source = 1},
    {"cudaPointerGetAttributes", LIBRARY_RELOCATE, .pointer = 1, .source = 2},
    {"cuPointerGetAttribute", LIBRARY_RELOCATE, .pointer = 1, .source = 3},
    {"cudaHostGetDevicePointer", LIBRARY_SAME_POINTER, .pointer = 1, .source = 2},
    {"cuMemHostGetDevicePointer", LIBRARY_SAME_POINTER, .pointer = 1, .source = 2},
    {"cudaGetSymbolAddress", LIBRARY_SYMBOL_ADDRESS, .pointer = 1, .source = 2},

    {"cudaStreamCreate", .action = LIBRARY_CREATE_STREAM},
    {"cudaStreamCreateWithFlags", LIBRARY_CREATE_STREAM, .source = 2},
    {"cudaStreamCreateWithPriority", LIBRARY_CREATE_STREAM, .source = 2},
    {"cuStreamCreate", LIBRARY_CREATE_STREAM, .source = 2},
    {"cuStreamCreateWithPriority", LIBRARY_CREATE_STREAM, .source = 2},
    {"cudaStreamDestroy", .action = LIBRARY_DESTROY_STREAM},
    {"cuStreamDestroy", .action = LIBRARY_DESTROY_STREAM},
    {"cudaEventCreate", .action = LIBRARY_CREATE_EVENT},
    {"cudaEventCreateWithFlags", .action = LIBRARY_CREATE_EVENT},
    {"cuEventCreate", .action = LIBRARY_CREATE_EVENT},
    {"cudaEventRecord", LIBRARY_RECORD_EVENT, .source = 1, .stream = 2},
    {"cudaEventRecordWithFlags", LIBRARY_RECORD_EVENT, .source = 1, .stream = 2},
    {"cuEventRecord", LIBRARY_RECORD_EVENT, .source = 1, .stream = 2},
    {"cudaStreamWaitEvent", LIBRARY_WAIT_FOR_EVENT, .source = 2, .stream = 1},
    {"cuStreamWaitEvent", LIBRARY_WAIT_FOR_EVENT, .source = 2, .stream = 1},
    {"cudaStreamSynchronize", LIBRARY_WAIT, .stream = 1},
    {"cudaEventSynchronize", LIBRARY_WAIT, .stream = 1},
    {"cuStreamSynchronize", LIBRARY_WAIT, .stream = 1},
    {"cuEventSynchronize", LIBRARY_WAIT, .stream = 1},
    {"cudaDeviceSynchronize", .action = LIBRARY_WAIT},
    {"cudaThreadSynchronize", .action = LIBRARY_WAIT},
    {"cuCtxSynchronize", .action = LIBRARY_WAIT},
    {"acc_wait_all", .action = LIBRARY_WAIT},
    {"cudaStreamQuery", .action = LIBRARY_QUERY},
    {"cudaEventQuery", .action = LIBRARY_QUERY},
    {"cuStreamQuery", .action = LIBRARY_QUERY},
    {"cuEventQuery", .action = LIBRARY_QUERY},
    {"cudaStreamBeginCapture", LIBRARY_BEGIN_CAPTURE, .stream = 1},
    {"cudaStreamEndCapture", LIBRARY_END_CAPTURE, .pointer = 2, .stream = 1},
    {"cudaGraphInstantiate", LIBRARY_SAME_POINTER, .pointer = 1, .source = 2},
    {"cudaGraphInstantiateWithFlags", LIBRARY_SAME_POINTER, .pointer = 1, .source = 2},
    {"cudaGraphExecUpdate", LIBRARY_UPDATE_GRAPH, .pointer = 3},
    {"cudaGraphLaunch", LIBRARY_LAUNCH_GRAPH, .source = 1, .stream = 2},
    {"cudaDeviceReset", .action = LIBRARY_RESET_DEVICE},
    {"cudaThreadExit", .action = LIBRARY_RESET_DEVICE},
    {"cudaSetDevice", LIBRARY_DEVICE, .source = 1},
    {"cudaGetDevice", LIBRARY_DEVICE, .pointer = 1},
    {"cuCtxSetCurrent", .action = LIBRARY_DEVICE},
    {"cuCtxPushCurrent", .action = LIBRARY_DEVICE},
    {"cudaDeviceEnablePeerAccess", .action = LIBRARY_ENABLE_PEER},
    {"cuCtxEnablePeerAccess", .action = LIBRARY_ENABLE_PEER},

    {"acc_deviceptr", .action = LIBRARY_MAP},
    {"omp_get_mapped_ptr", .action = LIBRARY_MAP},

    {"atoi", LIBRARY_PARSE, .source = 1},
    {"atol", LIBRARY_PARSE, .source = 1},
    {"atoll", LIBRARY_PARSE, .source = 1},
    {"strtol", LIBRARY_PARSE, .source = 1},
    {"strtoll", LIBRARY_PARSE, .source = 1},
    {"strtoul", LIBRARY_PARSE, .source = 1},
    {"strtoull", LIBRARY_PARSE, .source = 1},
    {"stoi", LIBRARY_PARSE, .source = 1},
    {"stol", LIBRARY_PARSE, .source = 1},
    {"stoll", LIBRARY_PARSE, .source = 1},
    {"stoul", LIBRARY_PARSE, .source = 1},
    {"stoull", LIBRARY_PARSE, .source = 1},
    {"ftell", .action = LIBRARY_MEASURE},
    {"ftello", .action = LIBRARY_MEASURE},
    {"strcmp", .action = LIBRARY_COMPARE},
    {"getopt", .action = LIBRARY_OPTION},
    {"getopt_long", LIBRARY_OPTION, .pointer = 4},
    {"scanf", LIBRARY_READ, .pointer = 2},
    {"fscanf", LIBRARY_READ, .pointer = 3},
    {"sscanf", LIBRARY_READ, .pointer = 3},
    {"fread", LIBRARY_READ, .pointer = 1},
    {"read statement", LIBRARY_READ, .pointer = 1}, // of Fortran
    {"basic_istream::operator>>", LIBRARY_READ, .pointer = 2, .source = 1},
    {"basic_istream::read", LIBRARY_READ, .pointer = 2, .source = 1},
    {"fgets", LIBRARY_READ, .pointer = 1},

    {"min", .action = LIBRARY_MINIMUM},
    {"max", .action = LIBRARY_MAXIMUM},
    {"abs", .action = LIBRARY_MAXIMUM},
    {"labs", .action = LIBRARY_MAXIMUM},
    {"llabs", .action = LIBRARY_MAXIMUM},
    {"expect", LIBRARY_IDENTITY, .source = 1},
    {"assume_aligned", LIBRARY_IDENTITY, .source = 1},
    {"printf", .action = LIBRARY_HARMLESS},
    {"fprintf", .action = LIBRARY_HARMLESS},
    {"puts", .action = LIBRARY_HARMLESS},
    {"exception::what", .action = LIBRARY_HARMLESS},
    {"runtime_error::what", .action = LIBRARY_HARMLESS},
    {"logic_error::what", .action = LIBRARY_HARMLESS},
    {"rand", .action = LIBRARY_HARMLESS},
    {"random", .action = LIBRARY_HARMLESS},
};

bool library_name_is_per_thread(const char *name)
{
    return string_ends_with(name, "_ptds") || string_ends_with(name, "_ptsz");
}

// `std::malloc` and `__builtin_memcpy` go by their plain names.
static const char *plain_name(const char *name)
{
    static const char *const prefixes[] = {"::", "std::", "__builtin_"};
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (string_starts_with(name, prefixes[i]))
            name += strlen(prefixes[i]);
    return name;
}

const MathFunction *math_function(const char *name, size_t arity)
{
    static const MathFunction all[] = {
        {"abs", .unary = fabs},    {"fabs", .unary = fabs},  {"sqrt", .unary = sqrt},
        {"sin", .unary = sin},     {"cos", .unary = cos},    {"tan", .unary = tan},
        {"exp", .unary = exp},     {"log", .unary = log},    {"tanh", .unary = tanh},
        {"exp2", .unary = exp2},   {"log2", .unary = log2},  {"log10", .unary = log10},
        {"floor", .unary = floor}, {"ceil", .unary = ceil},  {"round", .unary = round},
        {"pow", .binary = pow},    {"fmod", .binary = fmod}, {"fmin", .binary = fmin},
        {"fmax", .binary = fmax},  {"min", .binary = fmin},  {"max", .binary = fmax},
    };
    name = plain_name(name);
    for (size_t i = 0; i < LENGTH(all); i++) {
        if (arity != (all[i].binary ? 2 : 1) || !string_starts_with(name, all[i].name))
            continue;
        const char *suffix = name + strlen(all[i].name);
        if (!*suffix || string_equal(suffix, "f"))
            return &all[i];
    }
    return NULL;
}

// `cuMemcpyHtoD_v2_ptds` goes by `cuMemcpyHtoD`.
const LibraryFunction *library_function(const char *name)
{
    static const LibraryFunction offloading = {"", .action = LIBRARY_MAP};
    static const LibraryFunction intrinsic = {"", .action = LIBRARY_INTRINSIC};
    if (!name)
        return NULL;
    if (string_starts_with(name, INTRINSIC_PREFIX))
        return &intrinsic;
    if (offload_routine(name))
        return &offloading;
    name = plain_name(name);
    size_t length = strlen(name) - (library_name_is_per_thread(name) ? strlen("_ptds") : 0);
    if (length > strlen("_v2") && string_starts_with(name + length - strlen("_v2"), "_v2"))
        length -= strlen("_v2");
    for (size_t i = 0; length > 1 && i < LENGTH(functions); i++)
        if (functions[i].name[0] == name[0] && functions[i].name[1] == name[1] &&
            strncmp(functions[i].name, name, length) == 0 && !functions[i].name[length])
            return &functions[i];
    return NULL;
}

bool name_is_of_a_deallocator(const char *name)
{
    const LibraryFunction *function = library_function(name);
    const Routine *routine = name ? routine_by_symbol(name) : NULL;
    return (function && function->action == LIBRARY_FREE) ||
           (routine && (routine->action == ACTION_DESTROY || routine->action == ACTION_FREE));
}

bool routine_sets_workspace(const Routine *routine)
{
    return routine->arity == 3 && routine->params[0].object == OBJECT_HANDLE &&
           string_equal(routine->family, "setWorkspace");
}

bool routine_resets_workspace(const Routine *routine)
{
    return routine->api == API_V2 &&
           (routine->action == ACTION_CREATE ||
            (routine->action == ACTION_SET && routine_param(routine, ROLE_STREAM) != NO_PARAM));
}

bool name_is_of_a_file_test(const char *name)
{
    return name && (string_starts_with(name, "std::basic_ios::") ||
                    string_ends_with(name, "stream::is_open") || string_equal(name, "fopen") ||
                    string_equal(name, "feof") || string_equal(name, "ferror"));
}

bool name_is_of_a_standard_stream(const char *name)
{
    return name && word_is_among(name, "stderr stdin stdout");
}

bool name_is_of_mpi(const char *name)
{
    return name && word_is_among(name, "MPI_* mpi_*") &&
           !word_is_among(name, "MPI_Abort mpi_abort");
}

bool name_is_of_a_thread_wait(const char *name)
{
    return name && word_is_among(name, "pthread_barrier_wait* pthread_cond_wait* "
                                       "pthread_cond_timedwait* sem_wait* "
                                       "std::condition_variable::wait* std::barrier::*");
}

bool name_may_call_methods(const char *name)
{
    static const char *const plain[] = {"stream", "basic_ios", "basic_string",
                                        "chrono::", "std::operator"};
    bool may_call = name && string_starts_with(name, "std::");
    for (size_t i = 0; may_call && i < LENGTH(plain); i++)
        may_call = !strstr(name, plain[i]);
    return may_call;
}
