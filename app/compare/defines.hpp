#pragma once

// The macros of `-D`, and their sweeps.

#include <string>
#include <vector>

namespace texel::compare {

struct Define {
  std::string name;
  std::string value;

  bool operator==(const Define&) const = default;
};
using Defines = std::vector<Define>;

/// A macro, and each value to try.
struct SweptDefine {
  std::string name;
  std::vector<std::string> values;
};

/// Reads `NAME`, `NAME=VALUE` or `NAME=VALUE,VALUE`; a comma within brackets belongs to its value.
/// Throws a UsageError.
SweptDefine parse_define(std::string_view text);

/// Every way to give each macro one of its values. The last changes fastest. Throws a UsageError
/// for a name that comes twice, or for more ways than could be compiled in a sitting.
std::vector<Defines> combinations_of(const std::vector<SweptDefine>& macros);

/// Those of `defines` that have several values in `macros`.
Defines swept_part(Defines defines, const std::vector<SweptDefine>& macros);

/// "TILE=16 FAST=1"
std::string to_string(const Defines& defines);

bool is_identifier(std::string_view text);

} // namespace texel::compare
