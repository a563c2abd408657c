// The helpers of NVIDIA's CUDA samples, which many programs include and few have beside them.
#pragma once

#include <cuda_runtime.h>
#include <helper_string.h>
#include <stdint.h>

// clang-format off
#define checkCudaErrors(status) ((status) ? exit(EXIT_FAILURE) : (void)0)
#define getLastCudaError(message) checkCudaErrors(cudaGetLastError())
#define printLastCudaError(message) ((void)cudaGetLastError())
#define gpuDeviceInit(device) ({ int chosen_ = (device); cudaSetDevice(chosen_); chosen_; })
#define findCudaDevice(argc, argv) gpuDeviceInit(gpuGetMaxGflopsDeviceId())

#ifndef MAX
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

#ifdef __cplusplus
extern "C" {
#endif
const char *_cudaGetErrorEnum(int);
int gpuGetMaxGflopsDeviceId(void), _ConvertSMVer2Cores(int, int), checkCudaCapabilities(int, int);
#ifdef __cplusplus
}
#endif
// clang-format on
