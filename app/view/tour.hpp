#pragma once

#include "view/viewer.hpp"

namespace texel::view {

/// Zooms from the fit in to 32 times that and out again, dragging as it goes, with no window.
/// Returns how long each frame took, in milliseconds.
std::vector<double> time_tour(Viewer& viewer);

} // namespace texel::view
