#pragma once

// In kernels/lessons, each answer stands between `// Exercise N: what to do.` and
// `// End of the answer.` The file must compile without it.

#include "learn/lesson.hpp"

namespace texel::learn {

/// The lesson's kernels, whole and without those marks.
std::string model_kernels(const Lesson& lesson);

/// The kernels with what to do in place of each answer.
std::string kernels_with_gaps(const Lesson& lesson);

/// Whether a kernel file started as one with gaps.
bool is_assignment(std::string_view kernel_text);

} // namespace texel::learn
