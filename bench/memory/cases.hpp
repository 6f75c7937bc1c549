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

} // namespace texel::bench
