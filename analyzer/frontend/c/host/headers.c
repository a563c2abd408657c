#include "analyzer/frontend/c/host/headers.h"

#include "common/embedded.h"
#include "common/path.h"
#include "common/text.h"
#include "rules/declarations.h"

#include <string.h>

extern const EmbeddedFile stand_in_files[];

// Headers whose stand-in only includes another.
static const struct {
    const char *folder, *names, *text;
} aliases[] = {
    {"",
     "builtin_types.h cuda_profiler_api.h cuda_runtime_api.h device_functions.h "
     "device_launch_parameters.h driver_types.h host_defines.h vector_functions.h vector_types.h",
     "#include <cuda_runtime.h>\n"},
    {"thrust/",
     "complex.h copy.h device_free.h device_malloc.h device_ptr.h execution_policy.h extrema.h "
     "fill.h for_each.h functional.h generate.h host_vector.h iterator/counting_iterator.h "
     "memory.h reduce.h sequence.h sort.h transform.h universal_vector.h",
     "#include <thrust/device_vector.h>\n"},
    {"hip/", "hip_runtime.h hip_complex.h hip_common.h hip_vector_types.h library_types.h",
     "#include <hip/hip_runtime_api.h>\n"},
    {"hip/", "hip_fp16.h", "#include <cuda_fp16.h>\n#include <hip/hip_runtime_api.h>\n"},
    // Clang's own CUDA prelude includes these, which a small or recent toolkit lacks.
    {"", "curand_mtgp32_kernel.h texture_fetch_functions.h", ""},
};

static const char c_headers[] =
    "complex.h ctype.h dirent.h dlfcn.h errno.h fcntl.h fenv.h float.h getopt.h inttypes.h "
    "limits.h locale.h malloc.h math.h memory.h pthread.h sched.h setjmp.h signal.h stdarg.h "
    "stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h sys/mman.h sys/resource.h "
    "sys/stat.h sys/time.h sys/types.h sys/wait.h time.h unistd.h wchar.h assert.h immintrin.h";

static const char cxx_headers[] =
    "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono "
    "cinttypes climits clocale cmath codecvt complex concepts condition_variable csignal cstdarg "
    "cstdbool cstddef cstdint cstdio cstdlib cstring ctime cwchar deque exception filesystem "
    "format "
    "forward_list fstream functional future initializer_list iomanip ios iosfwd iostream istream "
    "iterator limits list locale map memory mutex new numbers numeric optional ostream queue "
    "random ranges ratio regex set shared_mutex span sstream stack stdexcept streambuf string "
    "string_view system_error thread tuple type_traits typeindex typeinfo unordered_map "
    "unordered_set utility valarray variant vector bits/stdc++.h";

typedef struct {
    const char *header, *names;
} Provider;

static const Provider c_providers[] = {
    {"cublasLt.h", "cublasLt* CUBLASLT_*"},
    {"cublasXt.h", "cublasXt* CUBLASXT_*"},
    {"cublas.h", "cublasStatus"},
    {"cublas_v2.h", "cublasHandle_t cublasStatus_t cublasOperation_t cublasFillMode_t "
                    "cublasSideMode_t cublasDiagType_t cublasPointerMode_t cublasComputeType_t "
                    "cublasGemmAlgo_t CUBLAS_OP_* CUBLAS_STATUS_* CUBLAS_FILL_* CUBLAS_COMPUTE_*"},
    {"cusolverDn.h", "cusolverDnHandle_t cusolverDnParams_t cusolverStatus_t cusolverEig* "
                     "syevjInfo_t gesvdjInfo_t CUSOLVER_EIG_* CUSOLVER_STATUS_*"},
    {"hipblas/hipblas.h", "hipblasHandle_t hipblasStatus_t hipblasOperation_t HIPBLAS_OP_* "
                          "HIPBLAS_STATUS_* HIPBLAS_FILL_*"},
    {"hip/hip_runtime_api.h", "hipMalloc* hipMem* hipHost* hipFree* hipError* hipSuccess "
                              "hipStream* hipEvent* hipDevice* hipGet* hipSet* hipLaunchKernelGGL"},
    {"cuComplex.h", "cuComplex cuFloatComplex cuDoubleComplex make_cu*"},
    {"cuda_fp16.h", "__half* half __float2half*"},
    {"cuda_bf16.h", "__nv_bfloat16* nv_bfloat16 __float2bfloat16*"},
    {"cuda_fp8.h", "__nv_fp8*"},
    {"cuda_runtime.h",
     "cudaMalloc* cudaMem* cudaHost* cudaFree* cudaError* cudaSuccess cudaStream* cudaEvent* "
     "cudaDevice* cudaGet* cudaSet* cudaDataType* CUDA_R_* CUDA_C_* dim3 __host__ __device__"},
    {"cuda.h", "CUresult CUdevice* CUstream CUcontext cuMem* cuInit CUDA_SUCCESS"},
    {"thrust/device_vector.h", "thrust"},
    {"cblas.h", "CBLAS_* Cblas* cblas_*"},
    {"openacc.h", "acc_copy* acc_create* acc_de* acc_get_* acc_init acc_malloc acc_free acc_set_*"},
    {"omp.h", "omp_get_* omp_set_* omp_target_*"},
    {"stdio.h", "printf fprintf sprintf snprintf puts putchar perror fflush fopen fclose fread "
                "fwrite scanf fscanf getchar stderr stdout FILE"},
    {"stdlib.h", "malloc calloc realloc free aligned_alloc posix_memalign exit abort rand srand "
                 "drand48 atoi atof abs RAND_MAX EXIT_SUCCESS EXIT_FAILURE NULL size_t"},
    {"string.h", "memcpy memmove memset memcmp strcmp strlen strcpy"},
    {"math.h", "sqrt sqrtf fabs fabsf exp expf log logf pow powf sin sinf cos cosf floor ceil "
               "fmax fmaxf fmin fminf M_PI INFINITY NAN"},
    {"stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t"},
    {"stddef.h", "ptrdiff_t offsetof"},
    {"stdbool.h", "bool true false"},
    {"assert.h", "assert"},
    {"float.h", "FLT_* DBL_*"},
    {"limits.h", "INT_MAX INT_MIN"},
    {"time.h", "clock clock_t time_t CLOCKS_PER_SEC"},
};

static const Provider std_providers[] = {
    {"vector", "vector"},
    {"array", "array"},
    {"string", "string to_string"},
    {"iostream", "cout cerr cin endl ostream"},
    {"memory", "unique_ptr shared_ptr weak_ptr make_unique make_shared"},
    {"algorithm", "min max copy copy_n fill fill_n generate transform sort"},
    {"numeric", "iota accumulate"},
    {"utility", "move forward swap pair make_pair exchange"},
    {"complex", "complex"},
    {"stdexcept", "runtime_error logic_error invalid_argument"},
    {"cmath", "abs fabs sqrt exp log pow"},
    {"cstdlib", "size_t malloc calloc free exit abort rand"},
    {"cstdio", "printf fprintf"},
    {"cstring", "memcpy memset"},
    {"cstdint", "int8_t int32_t int64_t uint8_t uint32_t uint64_t"},
    {"functional", "function"},
    {"map", "map"},
    {"unordered_map", "unordered_map"},
    {"chrono", "chrono"},
    {"random", "mt19937 random_device uniform_int_distribution uniform_real_distribution "
               "normal_distribution"},
    {"type_traits", "is_same is_same_v enable_if enable_if_t conditional conditional_t"},
};

StandInList stand_ins(Arena *arena)
{
    StandInList list = {0};
    for (const EmbeddedFile *file = stand_in_files; file->name; file++)
        if (!string_starts_with(file->name, "std/"))
            list_push(arena, &list,
                      (StandIn){strchr(file->name, '/') + 1, file->bytes,
                                string_slice(arena, file->name, strcspn(file->name, "/"))});
    for (const EmbeddedFile *file = declared_headers; file->name; file++)
        list_push(arena, &list, (StandIn){file->name, file->bytes, "cuda"});
    for (size_t i = 0; i < LENGTH(aliases); i++) {
        StringList names = string_split(arena, aliases[i].names, " ");
        list_each (const char *const, name, &names)
            list_push(arena, &list,
                      (StandIn){string_format(arena, "%s%s", aliases[i].folder, *name),
                                aliases[i].text, "cuda"});
    }
    return list;
}

// One stand-in serves for every header of the C++ library, but these have macros from C too.
static const char *const macro_headers[][2] = {
    {"cassert", "#include <assert.h>\n"},

    {"cfloat", "#include <float.h>\n"},
    {"cinttypes", "#include <inttypes.h>\n"},
    {"csignal", "#include <signal.h>\n"},
    {"bits/stdc++.h", "#include <assert.h>\n#include <float.h>\n#include <unistd.h>\n"},
    {"thread", "#include <unistd.h>\n"},
};

// For Google Test before 1.9, of which many projects hold a copy.
static const char old_tuple[] = "#include <__tidy_std.h>\n"
                                "namespace std::tr1 { using std::get, std::make_tuple, std::tuple, "
                                "std::tuple_element, std::tuple_size; }\n";

static const char demangler[] =
    "#include <stddef.h>\n"
    "namespace abi { extern \"C\" char *__cxa_demangle(const char *, char *, size_t *, int *); }\n";

static const char catch_2[] = "#include <__tidy_catch.h>\nusing Catch::Approx;\n";

static void add_cxx_headers(Arena *arena, StandInList *list)
{
    StringList names = string_split(arena, cxx_headers, " ");
    list_each (const char *const, name, &names) {
        const char *text = "#include <__tidy_std.h>\n";
        for (size_t i = 0; i < LENGTH(macro_headers); i++)
            if (string_equal(*name, macro_headers[i][0]))
                text = string_format(arena, "%s%s", text, macro_headers[i][1]);
        list_push(arena, list, (StandIn){*name, text, NULL});
    }
}

StandInList cxx_stand_ins(Arena *arena)
{
    StandInList list = {0};
    for (const EmbeddedFile *file = stand_in_files; file->name; file++)
        if (word_is_among(file->name, "std/* cuda/thrust/*"))
            list_push(arena, &list, (StandIn){strchr(file->name, '/') + 1, file->bytes, NULL});
    add_cxx_headers(arena, &list);
    list_push(arena, &list, (StandIn){"tr1/tuple", old_tuple, NULL});
    list_push(arena, &list, (StandIn){"cxxabi.h", demangler, NULL});
    list_push(arena, &list, (StandIn){"__tidy_catch_2.h", catch_2, NULL});
    return list;
}

const char *cxx_stand_in_for(const char *name)
{
    // The stand-in does not know that the memory of a universal_vector is managed.
    if (string_starts_with(name, "thrust/"))
        return strstr(name, "universal") ? NULL : "thrust/device_vector.h";
    if (string_starts_with(name, "cuda/std/") &&
        word_is_among(name + strlen("cuda/std/"),
                      "array cmath complex cstddef cstdint limits tuple type_traits utility"))
        return "__tidy_libcudacxx.h";
    if (string_starts_with(name, "cub/"))
        return "__tidy_cub.h";
    return string_starts_with(name, "cooperative_groups") ? "__tidy_groups.h" : NULL;
}

const char *test_framework_stand_in_for(const char *name)
{
    if (string_equal(name, "gtest/gtest.h"))
        return "__tidy_gtest.h";
    if (string_equal(name, "benchmark/benchmark.h"))
        return "__tidy_benchmark.h";
    if (string_equal(path_name(name), "catch.hpp"))
        return "__tidy_catch_2.h";
    bool is_catch = word_is_among(path_name(name), "catch_amalgamated.hpp doctest.h") ||
                    string_starts_with(name, "catch2/");
    return is_catch ? "__tidy_catch.h" : NULL;
}

bool header_has_cuda_stand_in(const char *name)
{
    for (const EmbeddedFile *file = stand_in_files; file->name; file++)
        if (string_starts_with(file->name, "cuda/") &&
            string_equal(file->name + strlen("cuda/"), name))
            return true;
    for (size_t i = 0; i < LENGTH(aliases); i++)
        if (string_starts_with(name, aliases[i].folder) &&
            word_is_among(name + strlen(aliases[i].folder), aliases[i].names))
            return true;
    return embedded_find(declared_headers, name) != NULL;
}

bool hip_stand_in_renames(Arena *arena, const Token *from, const Token *to)
{
    return strstr(embedded_find(stand_in_files, "cuda/hip/hip_runtime_api.h")->bytes,
                  string_format(arena, "#define %s %s\n", token_text(arena, from),
                                token_text(arena, to))) != NULL;
}

bool may_name_narrow_float(const char *name, size_t length)
{
    static const char *const parts[] = {"half", "bfloat", "fp16", "bf16", "nv_fp", "nv_if"};
    for (size_t at = 0; at + strlen("half") <= length; at++)
        for (size_t i = 0; i < LENGTH(parts); i++)
            if ((name[at] | ' ') == *parts[i] && at + strlen(parts[i]) <= length &&
                strncasecmp(name + at, parts[i], strlen(parts[i])) == 0)
                return true;
    return false;
}

bool header_is_standard(const char *name)
{
    return word_is_among(name, c_headers) || word_is_among(name, cxx_headers);
}

bool header_is_cxx(const char *name)
{
    return word_is_among(name, cxx_headers) ||
           word_is_among(name, "thrust/* cublas_tidy/* pybind11/*");
}

static const char *provider_of(const Token *name, const Provider *providers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (token_is_among(name, providers[i].names))
            return providers[i].header;
    return NULL;
}

const char *header_of_c_name(const Token *name)
{
    return provider_of(name, c_providers, LENGTH(c_providers));
}

const char *header_of_std_name(const Token *name)
{
    return provider_of(name, std_providers, LENGTH(std_providers));
}
