#pragma once

// What must hold for any text given to a parser. Each returns whether the text was accepted, and
// throws a std::logic_error if the property is broken.

#include <string_view>

namespace texel::test {

/// A geometry is refused, or gives sides within the limits.
bool check_geometry(std::string_view text);
/// A pipeline is refused, or prints as text that reads back as the same operations.
bool check_pipeline(std::string_view text);
/// A template, with a stem after the first line break, is refused or stays inside its folder.
bool check_name_template(std::string_view text);
/// A list is refused, or holds names that survive being listed again.
bool check_file_list(std::string_view text);

} // namespace texel::test
