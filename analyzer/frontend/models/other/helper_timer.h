// The timers of NVIDIA's CUDA samples: see helper_cuda.h.
#pragma once

#include <sys/time.h>

#ifdef __cplusplus
// clang-format off
struct StopWatchInterface {
    void start() noexcept, stop() noexcept, reset() noexcept;
    float getTime() noexcept, getAverageTime() noexcept;
};
bool sdkCreateTimer(StopWatchInterface **) noexcept, sdkDeleteTimer(StopWatchInterface **) noexcept,
    sdkStartTimer(StopWatchInterface **) noexcept, sdkStopTimer(StopWatchInterface **) noexcept,
    sdkResetTimer(StopWatchInterface **) noexcept;
float sdkGetTimerValue(StopWatchInterface **) noexcept, sdkGetAverageTimerValue(StopWatchInterface **) noexcept;
// clang-format on
#endif
