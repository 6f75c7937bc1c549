#include "listing/preprocessing.hpp"

#include "plan/program.hpp"
#include "platform/named_temporary.hpp"
#include "platform/text.hpp"

#include <texel/error.hpp>

#include <algorithm>
#include <mutex>

extern "C" {
#include <mcpp_lib.h>
}

namespace texel::listing {
namespace {

// mcpp names its own processor even when it is told not to.
constexpr std::string_view standard_compiler = R"(#undef __x86_64__
#define __OPENCL_VERSION__ 120
#define __OPENCL_C_VERSION__ 120
#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define __ENDIAN_LITTLE__ 1
#define __IMAGE_SUPPORT__ 1
)";

// The preprocessor drops comments and leaves pragmas as they are. So they, and the starts of files,
// pass through it as words.
constexpr std::string_view comment_word = "texel_comment_";
constexpr std::string_view file_word = "texel_next_file";
constexpr std::string_view pragma_word = "texel_pragma";

struct Disguised {
  std::string text{standard_compiler};
  std::vector<std::string> comments;
  Program files{1};
};

/// mcpp numbers lines as `#line` says, but keeps its own name for the file. Messages get `name`.
std::string through_mcpp(std::string_view text, std::string_view name) {
  static std::mutex mutex; // Its state is global.
  const std::lock_guard lock(mutex);
  const NamedTemporary file(text);
  std::array<std::string, 9> words = {"mcpp", "-N",   "-P",  "-W0",      "-V199901L",
                                      "-e",   "utf8", "-I.", file.path()};
  std::array<char*, words.size() + 1> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  mcpp_use_mem_buffers(1); // Turning them off again would make the next call free them twice.
  const bool has_failed = mcpp_lib_main(words.size(), arguments.data()) != 0;
  const char* said = mcpp_get_mem_buffer(has_failed ? ERR : OUT);
  std::string output = said != nullptr ? said : "";
  if (has_failed) {
    throw UsageError(fmt::format("the program's macros cannot be resolved:\n{}",
                                 stripped(replaced(output, file.path(), name))));
  }
  return output;
}

std::ptrdiff_t line_breaks(std::string_view text) { return std::ranges::count(text, '\n'); }

/// The comments that open a file, without its lists of names.
std::vector<std::string> heading_of(std::string_view fragment) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(fragment, '\n')) {
    if (!line.starts_with("//") || line.starts_with("// Needs:") ||
        line.starts_with("// Provides:")) {
      break;
    }
    lines.emplace_back(line);
  }
  return lines;
}

File file_named(std::string_view name) {
  constexpr std::string_view folder = "kernels/";
  const std::string_view text =
      name.starts_with(folder) ? kernel_file(name.substr(folder.size())) : "";
  return {printable(name), text.empty(), heading_of(text)};
}

/// Whether code comes straight after a comment, and not a macro or an empty line.
bool describes_code(std::span<const Lexeme> after) {
  for (const Lexeme& next : after) {
    if (next.kind == Kind::space && line_breaks(next.text) > 1) {
      return false;
    }
    if (next.kind != Kind::space && next.kind != Kind::comment) {
      return next.kind != Kind::directive || next.text.starts_with("#pragma");
    }
  }
  return false;
}

void disguise_directive(std::string_view line, Disguised& result) {
  const std::vector<Lexeme> parts = lexemes_of(stripped(line.substr(1)));
  const std::string_view name = parts.empty() ? "" : parts[0].text;
  if (name == "pragma") {
    result.text += fmt::format("{} (", pragma_word);
    for (const Lexeme& part : std::span(parts).subspan(1)) {
      result.text += part.kind == Kind::comment ? " " : part.text;
    }
    result.text += ')';
  } else if (line.starts_with("#line 1 \"") && parts.back().kind == Kind::quoted) {
    const std::string_view quoted = parts.back().text;
    result.files.push_back(file_named(quoted.substr(1, quoted.size() - 2)));
    result.text += fmt::format("{} {}\n{}", file_word, result.files.size() - 1, line);
  } else if (name != "warning") { // mcpp knows only C99's directives.
    result.text += line;
  }
}

Disguised disguised(std::string_view source) {
  Disguised result;
  const std::vector<Lexeme> lexemes = lexemes_of(source);
  bool follows_code = false;
  for (std::size_t i = 0; i < lexemes.size(); ++i) {
    const auto [kind, text] = lexemes[i];
    if (kind == Kind::directive) {
      disguise_directive(text, result);
    } else if (kind != Kind::comment) {
      result.text += text;
    } else {
      if (follows_code || describes_code(std::span(lexemes).subspan(i + 1))) {
        result.text += fmt::format(" {}{} ", comment_word, result.comments.size());
        result.comments.push_back(fmt::format("{}{}", follows_code ? " " : "", stripped(text)));
      }
      result.text += ' ' + std::string(line_breaks(text), '\n');
    }
    follows_code = kind != Kind::space || (follows_code && line_breaks(text) == 0);
  }
  return result;
}

/// Takes `( ... )` off the front, and gives what is inside.
std::string take_bracketed(std::span<const Lexeme>& lexemes) {
  std::string inside;
  int depth = 0;
  do {
    const std::string_view text = lexemes.front().text;
    lexemes = lexemes.subspan(1);
    depth -= text == ")" ? 1 : 0;
    if (depth > 0) {
      const bool is_joined = inside.empty() || inside.ends_with('(') || is_among(text, "( ) ,");
      inside.append(is_joined ? "" : " ").append(text);
    }
    depth += text == "(" ? 1 : 0;
  } while (depth > 0 && !lexemes.empty());
  return inside;
}

} // namespace

Program preprocessed(std::string_view source) {
  Disguised input = disguised(source);
  const std::string output = through_mcpp(input.text, input.files.back().name);
  std::vector<Lexeme> lexemes = lexemes_of(output);
  std::erase_if(lexemes, [](const Lexeme& each) { return each.kind == Kind::space; });

  std::vector<Tokens> tokens(input.files.size());
  std::size_t file = 0;
  for (std::span<const Lexeme> rest = lexemes; !rest.empty();) {
    const std::string text(rest.front().text);
    const Kind kind = rest.front().kind;
    rest = rest.subspan(1);
    if (text == file_word && !rest.empty()) {
      file = std::stoul(std::string(rest.front().text));
      rest = rest.subspan(1);
    } else if (text == pragma_word && !rest.empty()) {
      tokens.at(file).push_back({Kind::directive, "#pragma " + take_bracketed(rest)});
    } else if (text == "__attribute__" && !rest.empty()) { // It is kept as one word.
      tokens.at(file).push_back({Kind::word, fmt::format("{}({})", text, take_bracketed(rest))});
    } else if (text.starts_with(comment_word)) {
      const std::size_t index = std::stoul(text.substr(comment_word.size()));
      tokens.at(file).push_back({Kind::comment, input.comments.at(index)});
    } else {
      tokens.at(file).push_back({kind, text});
    }
  }
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    input.files[i].declarations = statements_of(tokens[i]);
  }
  return std::move(input.files);
}

} // namespace texel::listing
