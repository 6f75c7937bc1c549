#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace texel {

/// Specialised beside each enumeration that users type: `what` it is and its `names`, in order.
template <typename Enum> struct Names;

namespace detail {
std::size_t index_of_name(std::string_view what, std::span<const std::string_view> names,
                          std::string_view text);
}

template <typename Enum> constexpr std::string_view name_of(Enum value) {
  return Names<Enum>::names.at(static_cast<std::size_t>(value));
}

/// Ignores letter case. Throws a UsageError that lists the names.
template <typename Enum> Enum parse_name(std::string_view text) {
  return static_cast<Enum>(detail::index_of_name(Names<Enum>::what, Names<Enum>::names, text));
}

template <typename Enum> constexpr auto all_values() {
  std::array<Enum, Names<Enum>::names.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    values.at(i) = static_cast<Enum>(i);
  }
  return values;
}

} // namespace texel
