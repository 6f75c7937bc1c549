#pragma once

#include <string>
#include <string_view>

namespace texel {

/// A compiler's messages, with places as the program's `#line` directives give them. NVIDIA's
/// compiler ignores those, and counts lines through the whole program.
std::string readable_log(std::string_view log, std::string_view program);

} // namespace texel
