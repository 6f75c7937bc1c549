#include "plan/build_log.hpp"

#include "core/text.hpp"

#include <fmt/core.h>

#include <ranges>

namespace texel {

std::string readable_log(std::string_view log, std::string_view program) {
  std::string readable(stripped(log));
  std::string_view file;
  int number = 0;
  for (const auto& [index, piece] : program | std::views::split('\n') | std::views::enumerate) {
    const std::string_view line(piece);
    const std::size_t quote = line.find('"');
    constexpr std::string_view directive = "#line ";
    if (line.starts_with(directive) && quote != line.rfind('"')) {
      const auto digits = stripped(line.substr(directive.size(), quote - directive.size()));
      number = static_cast<int>(parse_number(digits).value_or(1));
      file = line.substr(quote + 1, line.rfind('"') - quote - 1);
    } else if (!file.empty()) {
      readable = replaced(std::move(readable), fmt::format("<kernel>:{}:", index + 1),
                          fmt::format("{}:{}:", file, number++));
    }
  }
  return readable;
}

} // namespace texel
