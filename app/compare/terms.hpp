#pragma once

// The meaning of the words in a comparison, for a reader who has not seen the manual.

#include "compare/results.hpp"

namespace texel::compare {

/// Each word that the names of these results use, with its meaning.
std::vector<std::pair<std::string, std::string>> terms_in(const DeviceResults& results);
/// The meanings of the words in one name.
std::string explanation_of(const Row& row);
/// What the chart of images against buffers shows.
std::string answer_terms(bool is_program);

} // namespace texel::compare
