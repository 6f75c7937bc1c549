#pragma once

#include "codec/backend.hpp"

#include <jxl/resizable_parallel_runner_cxx.h>
#include <jxl/types.h>
#include <jxl/version.h>

#include <algorithm>
#include <thread>

namespace texel {

/// Only a few threads, since a batch has a file on every core.
inline JxlResizableParallelRunnerPtr jxl_threads() {
  JxlResizableParallelRunnerPtr runner = JxlResizableParallelRunnerMake(nullptr);
  JxlResizableParallelRunnerSetThreads(runner.get(),
                                       std::min(std::thread::hardware_concurrency(), 4U));
  return runner;
}

inline JxlPixelFormat jxl_layout(Format format) {
  constexpr std::array types = {JXL_TYPE_UINT8, JXL_TYPE_UINT16, JXL_TYPE_FLOAT};
  return {static_cast<std::uint32_t>(format.channels),
          types.at(static_cast<std::size_t>(format.depth)), JXL_NATIVE_ENDIAN, 0};
}

} // namespace texel
