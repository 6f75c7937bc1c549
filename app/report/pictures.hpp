#pragma once

#include "report/html.hpp"

#include <texel/image.hpp>

namespace texel::report {

/// A figure with the pixels inside it as a PNG, each `zoom` screen pixels wide. They must be 8 or
/// 16 bits deep, with red first.
Html picture(View pixels, std::string_view caption, int zoom = 1);

/// Figures side by side, on as many lines as the screen needs.
Html gallery(const Html& figures);

} // namespace texel::report
