#pragma once

// The forms that a comparison is written in.

#include "compare/results.hpp"

namespace texel::compare {

/// For a terminal, with the verdict last.
std::string to_text(const Comparison& comparison);
std::string to_json(const Comparison& comparison);
/// The JSON's `rows`.
std::string to_csv(const Comparison& comparison);
/// One self-contained page, with the verdict first.
std::string to_page(const Comparison& comparison);

} // namespace texel::compare
