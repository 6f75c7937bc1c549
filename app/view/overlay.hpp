#pragma once

#include "compare/timing.hpp"
#include "view/renderer.hpp"

namespace texel::view {

/// The settings asked for, and the variant and times of the frame that `lap` measured.
std::vector<std::string> status_lines(const Camera& camera, const Look& look,
                                      const compare::Lap& lap);

/// The status at the top of the frame, and the keys at the bottom.
void draw_overlay(MutableView frame, const std::vector<std::string>& status);

} // namespace texel::view
