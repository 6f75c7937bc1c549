#include "cli/output.hpp"

#include "compute/programs.hpp"
#include "platform/process.hpp"
#include "platform/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace texel::cli {

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    throw Error("cannot write to stdout: " + std::generic_category().message(errno));
  }
}

void print_json(const Json& value) {
  constexpr bool ascii_only = true; // Escapes the control characters above 127 too.
  print_result(value.dump(-1, ' ', ascii_only, Json::error_handler_t::replace) + '\n');
}

void print_error(std::string_view message) {
  std::string text = "texel: ";
  for (std::size_t end = 0; end != std::string_view::npos; message.remove_prefix(end + 1)) {
    end = message.find('\n');
    text += printable(message.substr(0, end));
    text += end == std::string_view::npos ? "\n" : "\n  ";
  }
  std::fputs(text.c_str(), stderr);
}

void print_file_error(std::string_view file, std::string_view message) {
  print_error(fmt::format("{}: {}", printable(file), message));
}

void print_compiling(const std::string& label) {
  print_error(fmt::format("compiling {} for this device; later runs will not wait for it", label));
}

void announce_compiling() {
  if (terminal_columns(stderr) > 0) {
    on_slow_compile(print_compiling);
  }
}

} // namespace texel::cli
