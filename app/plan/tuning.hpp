#pragma once

#include "plan/pass.hpp"

#include <texel/variant.hpp>

#include <map>

namespace texel {

/// The variants that were measured fastest on one device, by `tuning_key`.
using Tuning = std::map<std::string, Variant>;

/// The kind of work that a pass does, such as "shrink 8-bit RGB". Empty for a user's kernel and
/// for a pass that measures its source first, of which no other pass's time says anything.
std::string tuning_key(const Pass& pass);

/// Whether the variant keeps to the exactness rule on every device, as `auto` must.
bool is_exact(const Variant& variant, const Pass& pass);

/// A line for each choice.
std::string to_string(const Tuning& tuning);
/// Reads that text back. Throws a UsageError if it cannot.
Tuning parse_tuning(std::string_view text);

} // namespace texel
