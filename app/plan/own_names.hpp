#pragma once

#include <string>
#include <string_view>

namespace texel {

/// `ours`, with a prefix on each name that it declares and that the user's code also has, so that
/// the user may call a variable `source` or a function `luma`. What the two must share is kept.
std::string with_names_apart(std::string_view ours, std::string_view users);

} // namespace texel
