#pragma once

#include "codec/frame.hpp"
#include "ops/lowering.hpp"

namespace texel::batch {

/// The pipeline's first operation, if it shrinks and may come before the frame is turned.
std::optional<LeadingScale> leading_shrink(const Pipeline& pipeline, Size upright);

/// Whether an output of this coding hides the error of a reduced or planar decode.
bool tolerates_shortcuts(const LeadingScale& shrink, const Coding& output);

/// How far the decoder may shrink the frame with no visible change in such an output.
int largest_reduction(const LeadingScale& shrink, const Frame& frame, const Coding& output);

} // namespace texel::batch
