#include "listing/lexemes.hpp"

#include <algorithm>

namespace texel::listing {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_word(char letter) {
  return is_digit(letter) || letter == '_' || (letter & 0x80) != 0 ||
         ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

/// The length of the front of the text, as far as `goes_on(index)` holds after the first letter.
template <typename Test> std::size_t length_while(std::string_view text, Test goes_on) {
  std::size_t length = 1;
  while (length < text.size() && goes_on(length)) {
    ++length;
  }
  return length;
}

std::size_t line_length(std::string_view text) {
  return length_while(text, [text](std::size_t i) {
    return text[i] != '\n' || text.substr(0, i).ends_with('\\') ||
           text.substr(0, i).ends_with("\\\r");
  });
}

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return end + 1;
}

std::size_t symbol_length(std::string_view text) {
  if (is_among(text.substr(0, 3), "<<= >>= ...")) {
    return 3;
  }
  return is_among(text.substr(0, 2), "-> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^=")
             ? 2
             : 1;
}

Lexeme first_lexeme(std::string_view text) {
  const auto front = [text](Kind kind, std::size_t length) {
    return Lexeme{kind, text.substr(0, length)};
  };
  if (white_space.contains(text[0])) {
    return front(Kind::space, text.find_first_not_of(white_space));
  }
  if (text.starts_with("//") || text[0] == '#') {
    return front(text[0] == '#' ? Kind::directive : Kind::comment, line_length(text));
  }
  if (text.starts_with("/*")) {
    return front(Kind::comment, std::min(text.find("*/", 2), text.size()) + 2);
  }
  if (text[0] == '"' || text[0] == '\'') {
    return front(Kind::quoted, quoted_length(text));
  }
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    return front(Kind::number, length_while(text, [text](std::size_t i) {
                   const bool is_sign = text[i] == '+' || text[i] == '-';
                   return is_in_word(text[i]) || text[i] == '.' ||
                          (is_sign && std::string_view("eEpP").contains(text[i - 1]));
                 }));
  }
  if (is_in_word(text[0])) {
    return front(Kind::word,
                 length_while(text, [text](std::size_t i) { return is_in_word(text[i]); }));
  }
  return front(Kind::symbol, symbol_length(text));
}

} // namespace

std::vector<Lexeme> lexemes_of(std::string_view source) {
  std::vector<Lexeme> lexemes;
  while (!source.empty()) {
    source.remove_prefix(lexemes.emplace_back(first_lexeme(source)).text.size());
  }
  return lexemes;
}

bool is_among(std::string_view word, std::string_view list) {
  for (std::size_t at = list.find(word); !word.empty() && at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) {
      return !word.contains(' ');
    }
  }
  return false;
}

bool is_built_in_type(std::string_view word) {
  return is_among(word.substr(0, word.find_last_not_of("0123456789") + 1),
                  "void bool char uchar short ushort int uint long ulong half float double signed "
                  "unsigned size_t ptrdiff_t intptr_t uintptr_t sampler_t event_t image1d_t "
                  "image2d_t image3d_t");
}

} // namespace texel::listing
