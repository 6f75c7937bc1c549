#include "compare/defines.hpp"

#include "compare/contest.hpp"
#include "core/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace texel::compare {

bool is_identifier(std::string_view text) {
  const auto belongs = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  return !text.empty() && std::ranges::all_of(text, belongs) && (text[0] < '0' || text[0] > '9');
}

SweptDefine parse_define(std::string_view text) {
  const std::size_t equals = std::min(text.find('='), text.size());
  SweptDefine define{std::string(stripped(text.substr(0, equals))), {}};
  if (!is_identifier(define.name) || text.find_first_of("\r\n\\") != std::string_view::npos) {
    throw UsageError(fmt::format("-D '{}' is not NAME=VALUE, or NAME=VALUE,VALUE to sweep", text));
  }
  const std::string list = equals < text.size() ? std::string(text.substr(equals + 1)) : "1";
  std::string value;
  int depth = 0;
  for (const char letter : list) {
    depth += std::string_view("([{").contains(letter) - std::string_view(")]}").contains(letter);
    if (letter == ',' && depth == 0) {
      add_once(define.values, std::string(stripped(std::exchange(value, ""))));
    } else {
      value += letter;
    }
  }
  add_once(define.values, std::string(stripped(value)));
  if (define.values.size() > 1 && std::ranges::contains(define.values, "")) {
    throw UsageError(fmt::format("-D '{}' has an empty value in its list", text));
  }
  return define;
}

std::vector<Defines> combinations_of(const std::vector<SweptDefine>& macros) {
  constexpr std::size_t most = 256;
  std::vector<Defines> combinations(1);
  for (const auto& [name, values] : macros) {
    if (std::ranges::count(macros, name, &SweptDefine::name) > 1) {
      throw UsageError(fmt::format("-D {0} is given twice; to sweep it, write -D {0}=A,B", name));
    }
    if (combinations.size() * values.size() > most) {
      throw UsageError(fmt::format("the lists of -D make more than {} combinations", most));
    }
    std::vector<Defines> longer;
    for (const Defines& start : combinations) {
      for (const std::string& value : values) {
        longer.emplace_back(start).push_back({name, value});
      }
    }
    combinations = std::move(longer);
  }
  return combinations;
}

Defines swept_part(Defines defines, const std::vector<SweptDefine>& macros) {
  std::erase_if(defines, [&macros](const Define& define) {
    return std::ranges::find(macros, define.name, &SweptDefine::name)->values.size() == 1;
  });
  return defines;
}

std::string to_string(const Defines& defines) {
  std::string text;
  for (const auto& [name, value] : defines) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  }
  return text;
}

} // namespace texel::compare
