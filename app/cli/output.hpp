#pragma once

// Results go to stdout and messages to stderr, with the text of users' files kept harmless.

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace texel::cli {

using Json = nlohmann::ordered_json;

/// Writes to stdout at once. Throws an Error if that fails.
void print_result(std::string_view text);

/// One line. Bytes that are not UTF-8 become U+FFFD, and numbers that are not finite `null`.
void print_json(const Json& value);

/// "texel: message", on stderr. Lines after the first are indented.
void print_error(std::string_view message);

/// "texel: file: message", on stderr.
void print_file_error(std::string_view file, std::string_view message);

/// Explains a wait for the driver's compiler, on stderr.
void print_compiling(const std::string& label);

/// Has that happen from now on, if stderr is a terminal.
void announce_compiling();

} // namespace texel::cli
