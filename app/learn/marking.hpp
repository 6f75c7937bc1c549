#pragma once

#include "learn/lesson.hpp"

namespace texel::learn {

struct Marks {
  std::string device;
  Results results; ///< Only checks.
};

/// Runs every check on a submission. Each exercise has a process of its own and `seconds` to finish
/// in, so one that crashes or hangs costs only its own marks. That needs a process that has not yet
/// used OpenCL, so `setup.device` is found here, from `selector`.
Marks mark(const Lesson& lesson, Setup setup, const std::string& selector, int seconds);

} // namespace texel::learn
