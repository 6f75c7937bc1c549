#pragma once

#include <texel/pipeline.hpp>

namespace texel {

/// The light that a stored value stands for, and the reverse. Both are 1 at the curve's peak.
double to_light(const TransferCurve& curve, double value);
double from_light(const TransferCurve& curve, double light);

} // namespace texel
