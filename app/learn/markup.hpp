#pragma once

#include "report/html.hpp"

namespace texel::learn {

/// CommonMark with tables. HTML in it stays text.
report::Html from_markdown(std::string_view text);

/// A block of C++ or OpenCL C, with classes for the style sheet to colour.
report::Html coloured_code(std::string_view source);

} // namespace texel::learn
