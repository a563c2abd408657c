#include "rules/data_type.h"

#include <string.h>

static const struct {
    const char *name, *c_name;
    int64_t cuda, size;
    DataType real_part;
    bool is_floating;
} types[DATA_TYPE_COUNT] = {
    [DATA_UNKNOWN] = {"unknown", "byte", -1, 0, DATA_UNKNOWN, false},
    [DATA_R_16F] = {"CUDA_R_16F", "__half", 2, 2, DATA_R_16F, true},
    [DATA_C_16F] = {"CUDA_C_16F", "__half2", 6, 4, DATA_R_16F, true},
    [DATA_R_16BF] = {"CUDA_R_16BF", "__nv_bfloat16", 14, 2, DATA_R_16BF, true},
    [DATA_C_16BF] = {"CUDA_C_16BF", "__nv_bfloat162", 15, 4, DATA_R_16BF, true},
    [DATA_R_32F] = {"CUDA_R_32F", "float", 0, 4, DATA_R_32F, true},
    [DATA_C_32F] = {"CUDA_C_32F", "cuComplex", 4, 8, DATA_R_32F, true},
    [DATA_R_64F] = {"CUDA_R_64F", "double", 1, 8, DATA_R_64F, true},
    [DATA_C_64F] = {"CUDA_C_64F", "cuDoubleComplex", 5, 16, DATA_R_64F, true},
    [DATA_R_8I] = {"CUDA_R_8I", "int8_t", 3, 1, DATA_R_8I, false},
    [DATA_C_8I] = {"CUDA_C_8I", "char2", 7, 2, DATA_R_8I, false},
    [DATA_R_8U] = {"CUDA_R_8U", "uint8_t", 8, 1, DATA_R_8U, false},
    [DATA_C_8U] = {"CUDA_C_8U", "uchar2", 9, 2, DATA_R_8U, false},
    [DATA_R_16I] = {"CUDA_R_16I", "int16_t", 20, 2, DATA_R_16I, false},
    [DATA_R_16U] = {"CUDA_R_16U", "uint16_t", 22, 2, DATA_R_16U, false},
    [DATA_R_32I] = {"CUDA_R_32I", "int", 10, 4, DATA_R_32I, false},
    [DATA_R_32U] = {"CUDA_R_32U", "uint32_t", 12, 4, DATA_R_32U, false},
    [DATA_R_64I] = {"CUDA_R_64I", "int64_t", 24, 8, DATA_R_64I, false},
    [DATA_R_64U] = {"CUDA_R_64U", "uint64_t", 26, 8, DATA_R_64U, false},
    [DATA_R_8F_E4M3] = {"CUDA_R_8F_E4M3", "__nv_fp8_e4m3", 28, 1, DATA_R_8F_E4M3, true},
    [DATA_R_8F_E5M2] = {"CUDA_R_8F_E5M2", "__nv_fp8_e5m2", 29, 1, DATA_R_8F_E5M2, true},
    [DATA_POINTER] = {"pointer", "pointer", -1, 8, DATA_POINTER, false},
};

int64_t data_type_size(DataType type)
{
    return types[type].size;
}

const char *data_type_name(DataType type)
{
    return types[type].name;
}

const char *data_type_c_name(DataType type)
{
    return types[type].c_name;
}

DataType data_type_named(const char *name)
{
    for (DataType type = DATA_UNKNOWN; type < DATA_TYPE_COUNT; type++)
        if (strcmp(types[type].name, name) == 0)
            return type;
    return DATA_UNKNOWN;
}

DataType data_type_from_cuda(int64_t value)
{
    for (DataType type = DATA_UNKNOWN; type < DATA_TYPE_COUNT; type++)
        if (types[type].cuda == value)
            return type;
    return DATA_UNKNOWN;
}

int64_t data_type_to_cuda(DataType type)
{
    return types[type].cuda;
}

DataType data_type_real_part(DataType type)
{
    return types[type].real_part;
}

bool data_type_is_floating(DataType type)
{
    return types[type].is_floating;
}
