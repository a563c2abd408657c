// Element types.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Zero is "unknown", so these are not the values of cudaDataType.
typedef enum {
    DATA_UNKNOWN,
    DATA_R_16F,
    DATA_C_16F,
    DATA_R_16BF,
    DATA_C_16BF,
    DATA_R_32F,
    DATA_C_32F,
    DATA_R_64F,
    DATA_C_64F,
    DATA_R_8I,
    DATA_C_8I,
    DATA_R_8U,
    DATA_C_8U,
    DATA_R_16I,
    DATA_R_16U,
    DATA_R_32I,
    DATA_R_32U,
    DATA_R_64I,
    DATA_R_64U,
    DATA_R_8F_E4M3,
    DATA_R_8F_E5M2,
    DATA_POINTER,
    DATA_TYPE_COUNT,
} DataType;

int64_t data_type_size(DataType type);       // bytes; 0 if unknown
const char *data_type_name(DataType type);   // "CUDA_R_32F", "pointer"
const char *data_type_c_name(DataType type); // "float", "__half", "cuComplex"
DataType data_type_named(const char *name);  // the inverse of data_type_name
DataType data_type_from_cuda(int64_t value); // DATA_UNKNOWN for types narrower than a byte, too
int64_t data_type_to_cuda(DataType type);    // -1 if there is none
DataType data_type_real_part(DataType type); // a real type is its own
bool data_type_is_floating(DataType type);
