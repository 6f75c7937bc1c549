#pragma once

#include "ops/step.hpp"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace texel {

/// One of the comma-separated numbers of an argument.
struct Number {
  std::string_view name;
  double lowest = 0;
  double highest = 0;
  bool whole = false;
  std::optional<double> fallback{};
};

/// All that texel knows of an operation, apart from its kernel file and its reference function.
struct Entry {
  std::string_view name;
  std::string_view help;
  /// A right argument, shown in messages. The tests and benchmarks run it.
  std::string_view example{};
  std::vector<Number> numbers{};
  Steps (*lower)(const Operation& operation, Shape source) = nullptr;

  /// For an argument that is not a list of numbers. `read` throws a UsageError with the reason.
  std::string_view syntax{};
  void (*read)(Operation& operation) = nullptr;

  std::string_view alias{};
  bool listed = true; ///< Help leaves out the operations that exist for the library's builder.

  bool takes_value() const { return read != nullptr || !numbers.empty(); }
};

std::span<const Entry> catalogue();

/// Null for an unknown name.
const Entry* find_entry(std::string_view name);

/// Checks the argument. Throws a UsageError that shows a right one.
Operation make_operation(const Entry& entry, std::string_view argument);

/// "SIGMA[,AMOUNT]"
std::string syntax_of(const Entry& entry);

} // namespace texel
