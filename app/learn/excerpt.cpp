#include "learn/excerpt.hpp"

#include "core/text.hpp"
#include "listing/lexemes.hpp"

#include <algorithm>

namespace texel::learn {
namespace {

std::vector<std::string_view> source_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end - (end > 0 && text[end - 1] == '\r' ? 1 : 0)));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string_view without_comment(std::string_view line) { return line.substr(0, line.find("//")); }

bool opens_function(std::string_view line, std::string_view name) {
  const std::size_t at = without_comment(line).find(std::string(name) + '(');
  return at != std::string_view::npos && (at == 0 || line[at - 1] == ' ');
}

bool is_preamble(std::string_view line) {
  const std::string_view text = stripped(line);
  return text.starts_with("//") || (text.starts_with("template") && text.ends_with('>'));
}

std::string excerpt(std::string_view source, std::string_view name) {
  const std::vector<std::string_view> lines = source_lines(source);
  auto line = std::ranges::find_if(lines, [name](auto each) { return opens_function(each, name); });
  if (line == lines.end()) {
    return {};
  }
  const std::size_t indent = line->find_first_not_of(' ');
  while (line != lines.begin() && is_preamble(line[-1])) {
    --line;
  }
  std::string text;
  std::ptrdiff_t open_braces = 0;
  for (; line != lines.end(); ++line) {
    text.append(line->substr(std::min({indent, line->find_first_not_of(' '), line->size()})));
    const std::string_view code = stripped(without_comment(*line));
    open_braces += std::ranges::count(code, '{') - std::ranges::count(code, '}');
    if (open_braces <= 0 && code.ends_with('}')) {
      break;
    }
    text += '\n';
  }
  return text;
}

} // namespace

std::string excerpts(std::string_view source, const std::vector<std::string_view>& names) {
  std::string code;
  for (const std::string_view name : names) {
    code.append(excerpt(source, name)).append("\n\n");
  }
  return std::string(stripped(code));
}

std::string constants_in(std::string_view source, std::string_view code) {
  std::string used;
  bool is_wanted = false;
  for (const std::string_view line : source_lines(source)) {
    const std::vector<std::string_view> words = split(line, ' ');
    if (words.size() > 2 && (words[0] == "#define" || words[0] == "constant")) {
      is_wanted = code.find(words[words[0] == "#define" ? 1 : 2]) != std::string_view::npos;
    } else if (!line.starts_with(' ')) {
      is_wanted = false;
    }
    if (is_wanted) {
      used.append(line).push_back('\n');
    }
  }
  return used.empty() ? used : used + '\n';
}

int names_in_kernel(std::string_view source, std::string_view kernel, std::string_view prefix) {
  int count = 0;
  bool is_within = false;
  for (const auto& [kind, text] : listing::lexemes_of(source)) {
    is_within = text == kernel || (is_within && !listing::is_among(text, "kernel __kernel"));
    count += is_within && kind == listing::Kind::word && text.starts_with(prefix) ? 1 : 0;
  }
  return count;
}

} // namespace texel::learn
