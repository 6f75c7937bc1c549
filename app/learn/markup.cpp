#include "learn/markup.hpp"

#include "listing/lexemes.hpp"

#include <md4c-html.h>

#include <algorithm>
#include <array>

namespace texel::learn {
namespace {

bool is_opencl_name(std::string_view word) {
  constexpr std::array prefixes = {"CL_",         "CLK_",     "get_",    "read_image",
                                   "write_image", "convert_", "atomic_", "enqueue"};
  return word == "barrier" ||
         std::ranges::any_of(prefixes, [word](const char* each) { return word.starts_with(each); });
}

/// Null for plain text.
const char* class_of(const listing::Lexeme& lexeme) {
  using enum listing::Kind;
  constexpr std::string_view keywords =
      "if else for while do switch case default break continue return const constexpr auto struct "
      "typedef template typename static inline sizeof nullptr true false kernel global local "
      "constant read_only write_only __kernel __global __local __constant __read_only __write_only";
  if (lexeme.kind == word) {
    return listing::is_among(lexeme.text, keywords) ? "keyword"
           : listing::is_built_in_type(lexeme.text) ? "type"
           : is_opencl_name(lexeme.text)            ? "opencl"
                                                    : nullptr;
  }
  return lexeme.kind == comment                           ? "comment"
         : lexeme.kind == directive                       ? "keyword"
         : lexeme.kind == number || lexeme.kind == quoted ? "literal"
                                                          : nullptr;
}

} // namespace

report::Html from_markdown(std::string_view text) {
  std::string html;
  const auto append = [](const MD_CHAR* part, MD_SIZE size, void* target) {
    static_cast<std::string*>(target)->append(part, size);
  };
  md_html(text.data(), text.size(), append, &html, MD_FLAG_TABLES | MD_FLAG_NOHTML, 0);
  return report::Html::trusted(html);
}

report::Html coloured_code(std::string_view source) {
  report::Html code;
  bool is_member = false; // As in `lab.kernel`.
  for (const listing::Lexeme& lexeme : listing::lexemes_of(source)) {
    const report::Html text = report::with_lines(lexeme.text);
    const char* name = is_member && lexeme.text == "kernel" ? nullptr : class_of(lexeme);
    code += name != nullptr ? report::element("span", text, {{"class", name}}) : text;
    is_member = lexeme.text == ".";
  }
  return report::element("pre", code);
}

} // namespace texel::learn
