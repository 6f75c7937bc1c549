#include "cli/kernel_source.hpp"

#include "platform/text.hpp"

#include <fmt/core.h>

namespace texel::cli {

std::string program_listing(const Engine& engine, const Pipeline& pipeline, Shape source,
                            const Variant& variant) {
  const std::vector<std::string> programs = engine.program_sources(pipeline, source, variant);
  std::string listing;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    listing += fmt::format("// ===== Program {} of {}: {} on {} {} as {} =====\n{}\n", i + 1,
                           programs.size(), printable(to_string(pipeline)), to_string(source.size),
                           to_string(source.format), to_string(variant), programs[i]);
  }
  return listing;
}

} // namespace texel::cli
