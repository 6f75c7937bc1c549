#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace texel::listing {

enum class Kind : std::uint8_t { space, comment, directive, word, number, quoted, symbol };

struct Lexeme {
  Kind kind = Kind::space;
  std::string_view text;
};

/// Cuts any text into the pieces of C, which joined together are that text again.
std::vector<Lexeme> lexemes_of(std::string_view source);

/// Whether the word is one of those in a list with spaces between.
bool is_among(std::string_view word, std::string_view list);

/// Such as `int`, `uchar4` or `image2d_t`.
bool is_built_in_type(std::string_view word);

} // namespace texel::listing
