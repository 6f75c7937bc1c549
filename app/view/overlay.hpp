#pragma once

#include "compare/timing.hpp"
#include "view/renderer.hpp"

namespace texel::view {

/// The settings asked for, and the variant and times of the frame that `lap` measured.
std::vector<std::string> status_lines(const Camera& camera, const Look& look,
                                      const compare::Lap& lap);

/// At the top of a pane. Of two, the one that the keys change is `highlighted`.
void draw_status(MutableView pane, const std::vector<std::string>& status, bool highlighted);

/// At the bottom of the window: `readout`, unless it is empty, and the keys.
void draw_footer(MutableView window, const std::string& readout, bool is_split);

} // namespace texel::view
