#include "cli/kernel_source.hpp"

#include "listing/readable.hpp"
#include "plan/submission.hpp"
#include "platform/text.hpp"

#include <fmt/core.h>

namespace texel::cli {

std::string program_listing(const Engine& engine, const Pipeline& pipeline, Shape source,
                            const Variant& variant) {
  std::vector<std::string> programs = engine.program_sources(pipeline, source, variant);
  const Submission plan = plan_chain(plan_passes(pipeline, source), source,
                                     {.device = engine.device(), .variant = variant});
  // Copies into and out of the layout are no part of the operations.
  for (const Launch& launch : plan.launches) {
    const auto copy = std::ranges::find(programs, launch.program);
    if (launch.stage == Stage::convert && copy != programs.end() && programs.size() > 1) {
      programs.erase(copy);
    }
  }
  std::string text;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    text +=
        fmt::format("{}// ===== Program {} of {}: {} on {} {} as {} =====\n{}", i > 0 ? "\n" : "",
                    i + 1, programs.size(), printable(to_string(pipeline)), to_string(source.size),
                    to_string(source.format), to_string(variant), listing::readable(programs[i]));
  }
  return text;
}

} // namespace texel::cli
