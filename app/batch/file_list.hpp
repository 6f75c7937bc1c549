#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace texel::batch {

/// The names in a `--files-from` list: separated by NULs if it has any, else one to a line. A byte
/// order mark makes it UTF-8 or UTF-16; without one the names are plain bytes.
std::vector<std::string> parse_file_list(std::string_view bytes);

/// The files that a list names. A name counts as it is if such a file exists; otherwise the blanks
/// and quotes around it are dropped and its backslashes become slashes, if that finds one.
std::vector<std::string> read_file_list(const std::string& path);

} // namespace texel::batch
