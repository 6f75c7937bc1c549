#pragma once

#include <texel/texel.hpp>

namespace texel::bench {

struct Case {
  std::string group;
  std::string name;
  std::string pipeline;
  Size size{4000, 3000};
  Format format{};
};

std::vector<Case> all_cases();

/// The photograph in the case's size and format.
Pipeline pipeline_for(const Case& timed, const Engine& engine, View photograph);
Image source_for(const Case& timed, const Engine& engine, View photograph);

/// With three digits, or a dash.
std::string figure(std::optional<double> value);

} // namespace texel::bench
