#include <texel/variant.hpp>

#include <fmt/core.h>

namespace texel {

std::string contradiction_in(const Variant& variant) {
  const bool by_sampler = variant.sampling == Sampling::sampler;
  if (by_sampler && variant.layout != Layout::automatic && !is_image(variant.layout)) {
    return "a sampler reads only image objects; use --layout image or --sampling manual";
  }
  if (variant.schedule == Schedule::strip && (by_sampler || is_image(variant.layout))) {
    return "the strip schedule reads through pointers, which image objects do not have";
  }
  return "";
}

std::string to_string(const Variant& variant) {
  return fmt::format("{}/{}/{}", name_of(variant.layout), name_of(variant.sampling),
                     name_of(variant.schedule));
}

} // namespace texel
