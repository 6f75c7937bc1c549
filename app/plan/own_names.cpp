#include "plan/own_names.hpp"

#include "core/text.hpp"

#include <set>

namespace texel {
namespace {

using Words = std::vector<std::string_view>;

/// Names and numbers, as views into the text.
Words words_in(std::string_view text) {
  constexpr std::string_view letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  Words words;
  for (std::size_t at = 0; (at = text.find_first_of(letters, at)) != std::string_view::npos;) {
    words.push_back(text.substr(at, text.find_first_not_of(letters, at) - at));
    at += words.back().size();
  }
  return words;
}

/// The macro, function, type or constant that a line declares.
Words declared_by(std::string_view line) {
  const Words head = words_in(line.substr(0, line.find_first_of("(=;")));
  if (line.starts_with("#define ")) {
    return {head.at(1)};
  }
  const bool declares = line.starts_with("INLINE ") || line.starts_with("typedef ") ||
                        line.starts_with("__constant ");
  return declares ? Words{head.back()} : Words{};
}

std::set<std::string_view> names_declared_in(std::string_view ours) {
  // The parameters that PIXEL gives the user's function for `at` to use.
  std::set<std::string_view> names = {"source",     "source_pitch", "source_size", "centre_at",
                                      "tile_width", "place",        "parameters",  "table"};
  for (const std::string_view line : split(ours, '\n')) {
    const Words declared = declared_by(line);
    names.insert(declared.begin(), declared.end());
  }
  names.erase("PIXEL");
  names.erase("at");
  return names;
}

} // namespace

std::string with_names_apart(std::string_view ours, std::string_view users) {
  const std::set<std::string_view> declared = names_declared_in(ours);
  const Words listed = words_in(users);
  const std::set<std::string_view> theirs(listed.begin(), listed.end());
  std::string text;
  const char* copied = ours.data();
  for (const std::string_view word : words_in(ours)) {
    if (declared.contains(word) && theirs.contains(word)) {
      text.append(copied, word.data()).append("texel_");
      copied = word.data();
    }
  }
  text.append(copied, ours.data() + ours.size());
  // The host finds the kernel by its name, so there the user's gives way.
  return theirs.contains("run") ? text + "#define run users_run\n" : text;
}

} // namespace texel
