#include "compare/program/source.hpp"

#include "core/text.hpp"
#include "platform/io.hpp"
#include "platform/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <ranges>

namespace texel::compare {
namespace {

constexpr std::size_t largest_program_bytes = 1 << 20;

std::string text_of_file(const std::string& path) {
  const Bytes bytes = Source::open(path).head(largest_program_bytes + 1);
  std::string text(bytes.begin(), bytes.end());
  if (text.contains('\0') || text.size() > largest_program_bytes) {
    throw Error("the file must be UTF-8 text of at most 1 MiB");
  }
  return replaced(replaced(std::string(without_byte_order_mark(text)), "\r\n", "\n"), "\r", "\n");
}

auto lines_in(std::string_view text) {
  return text | std::views::split('\n') |
         std::views::transform([](auto line) { return std::string_view(line); });
}

/// The file that a line includes, if it lies where the line says.
std::string included_by(std::string_view line, const std::string& path) {
  const std::vector<std::string> words = tokens_of(line);
  const std::vector<std::string_view> parts = split(line, '"');
  if (words.size() < 2 || words[0] != "#" || words[1] != "include" || parts.size() < 3) {
    return "";
  }
  const std::filesystem::path found = std::filesystem::path(path).parent_path() / parts[1];
  std::error_code ignored;
  return is_regular_file(found, ignored) ? found.lexically_normal().string() : "";
}

/// Drivers look for headers in different places, and some cache a program without them.
void append_file(ProgramFile& program, std::vector<std::string> open_files) {
  const std::string path = open_files.back();
  const std::string text = text_of_file(path);
  std::string name = printable(path);
  std::ranges::replace_if(name, [](char letter) { return std::strchr("\"\\?", letter); }, '_');
  const std::string mark = '"' + name + '"';
  program.files_read.push_back(path);
  program.text += fmt::format("#line 1 {}\n", mark);
  int number = 1;
  for (const std::string_view line : lines_in(text)) {
    ++number;
    const std::string header = included_by(line, path);
    if (header.empty()) {
      program.text.append(line).push_back('\n');
      continue;
    }
    if (program.text.size() > 4 * largest_program_bytes) {
      throw Error("with the files that it includes, it is longer than 4 MiB");
    }
    if (!std::ranges::contains(open_files, header)) {
      open_files.push_back(header);
      append_file(program, open_files);
      open_files.pop_back();
    }
    program.text += fmt::format("#line {} {}\n", number, mark);
  }
}

bool is_word_letter(char letter) { return is_identifier(std::string{'_', letter}); }

/// Where a comment or a literal that starts the text ends; 0 if none does.
std::size_t skipped_length(std::string_view text) {
  if (text.starts_with("//")) {
    return std::min(text.find('\n'), text.size());
  }
  if (text.starts_with("/*")) {
    return std::min(text.find("*/", 2), text.size() - 2) + 2;
  }
  if (text.starts_with("\\\n")) {
    return 2;
  }
  if (text[0] != '"' && text[0] != '\'') {
    return 0;
  }
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return std::min(end + (end < text.size() && text[end] == '\n' ? 0 : 1), text.size());
}

using Tokens = std::span<const std::string>;

/// Each name that is declared outside all braces, with its declarations.
std::multimap<std::string, Tokens> declarations_in(Tokens tokens) {
  std::multimap<std::string, Tokens> declarations;
  std::vector<std::string> names;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string& token = tokens[i];
    if (token == "#") {
      const Tokens line(tokens.begin() + i, std::ranges::find(tokens.subspan(i), "\n"));
      if (line.size() > 2 && line[1] == "define") {
        declarations.emplace(line[2], line);
      }
      start = start == i ? i + line.size() + 1 : start;
      i += line.size();
      continue;
    }
    const bool opens = token == "(" || token == "{";
    if (depth == 0 && i > 0 && (token == "(" || token == "=") && is_identifier(tokens[i - 1]) &&
        !tokens[i - 1].starts_with("__")) {
      if (token == "(" && (names.empty() || tokens[start + 1] == "(")) {
        names.clear(); // An earlier name was a macro, such as one for an attribute.
        start = i - 1;
      }
      names.push_back(tokens[i - 1]);
    }
    depth = std::max(0, depth + opens - (token == ")" || token == "}"));
    if (depth == 0 && (token == "}" || token == ";")) {
      for (const std::string& name : std::exchange(names, {})) {
        declarations.emplace(name, tokens.subspan(start, i + 1 - start));
      }
      start = i + 1;
    }
  }
  return declarations;
}

bool asks_past_first_dimension(Tokens tokens) {
  constexpr std::array queries = {"get_global_id", "get_group_id", "get_local_id"};
  return std::ranges::any_of(tokens | std::views::slide(3), [&](const auto& three) {
    return std::ranges::contains(queries, three[0]) && three[1] == "(" &&
           lower_case(three[2]) != "0" && lower_case(three[2]) != "0u";
  });
}

} // namespace

ProgramFile read_program(const std::string& path) {
  ProgramFile program{path, ""};
  try {
    append_file(program, {path});
  } catch (const Error& error) {
    throw UsageError(fmt::format("--program {}: {}", path, error.what()));
  }
  return program;
}

CompilerInput compiler_input(const ProgramFile& file, const Defines& defines,
                             bool is_for_oclgrind) {
  std::string text;
  std::string options;
  for (const auto& [name, value] : defines) {
    if (is_for_oclgrind) {
      options += fmt::format(" -D{}={}", name, replaced(value, " ", "\\ "));
    } else { // Other drivers do not agree on how to write a space in an option.
      text += fmt::format("#define {} {}\n", name, value);
    }
  }
  for (const std::string_view line :
       lines_in(file.text) | std::views::drop(is_for_oclgrind ? 1 : 0)) {
    const std::vector<std::string> words = tokens_of(line);
    const bool is_overridden = words.size() > 2 && words[0] == "#" && words[1] == "define" &&
                               std::ranges::contains(defines, words[2], &Define::name);
    // Another name keeps whatever follows in order: a comment that opens, or a continued line.
    const std::size_t name = is_overridden ? line.find(words[2], line.find("define") + 6) : 0;
    text += fmt::format("{}{}{}\n", line.substr(0, name), is_overridden ? "texel_unused_" : "",
                        line.substr(name));
  }
  return {text, options};
}

std::vector<std::string> tokens_of(std::string_view text) {
  std::vector<std::string> tokens;
  bool in_directive = false;
  while (!text.empty()) {
    std::size_t length = skipped_length(text);
    if (length == 0) {
      length =
          std::max<std::size_t>(1, std::ranges::find_if_not(text, is_word_letter) - text.begin());
      // Only a directive's line break is a token.
      if (!stripped(text.substr(0, 1)).empty() || (in_directive && text[0] == '\n')) {
        tokens.emplace_back(text.substr(0, length));
      }
      in_directive = text[0] == '#' || (in_directive && text[0] != '\n');
    }
    text.remove_prefix(length);
  }
  return tokens;
}

KernelText kernel_text(const std::vector<std::string>& tokens, const std::string& kernel) {
  const std::multimap<std::string, Tokens> declarations = declarations_in(tokens);
  const auto own = declarations.lower_bound(kernel);
  const bool is_declared = declarations.contains(kernel);
  // A kernel that a macro declares may use anything in the file.
  std::vector<Tokens> unread = {is_declared ? Tokens(&kernel, 1) : Tokens(tokens)};
  KernelText text{static_cast<std::size_t>(
      (is_declared ? own->second.data() : std::to_address(std::ranges::find(tokens, kernel))) -
      tokens.data())};
  text.is_flat = true;
  while (!unread.empty()) {
    const Tokens part = unread.back();
    unread.pop_back();
    text.is_flat = text.is_flat && !asks_past_first_dimension(part);
    for (const std::string& word : part) {
      if (text.words.insert(word).second) {
        const auto [first, last] = declarations.equal_range(word);
        unread.append_range(std::ranges::subrange(first, last) | std::views::values);
      }
    }
  }
  return text;
}

} // namespace texel::compare
