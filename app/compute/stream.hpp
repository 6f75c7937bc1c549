#pragma once

#include "compute/sections.hpp"

namespace texel {

/// Pushes the rows that `read` gives through each plan to its writer.
void stream_plans(const Call& call, const RowReader& read,
                  std::span<const std::span<const Pass>> plans, std::span<const RowWriter> writers);

} // namespace texel
