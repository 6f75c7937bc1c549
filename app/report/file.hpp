#pragma once

#include <span>
#include <string>
#include <string_view>

namespace texel::report {

/// Throws a UsageError, which starts with `option`, if writing a report to `path` would replace one
/// of the `kept` files, any image, or something that is not a file. `-` is stdout.
void check_destination(std::string_view option, const std::string& path,
                       std::span<const std::string> kept);

/// Writes a file whole or not at all, replacing any that is there. Messages start with the path.
void save_text(const std::string& path, std::string_view text);

} // namespace texel::report
