#pragma once

// An operation's arguments as text, and their limits.

#include "ops/operation.hpp"

namespace texel {

/// How the arguments of one type of operation are written. Its functions throw a UsageError that
/// says what an argument needs.
struct Syntax {
  Action blank;       ///< Of that type.
  std::string form{}; ///< "SIGMA[,AMOUNT]"; empty if it takes no value.
  std::function<void(std::string_view, const LayerLoader&, Action&)> read{};
  std::function<std::string(const Action&)> print = [](const Action&) { return ""; };
  std::function<void(const Action&)> check = [](const Action&) {};
  bool names_file = false;
};

struct Limits {
  std::string_view name;
  double lowest = 0;
  double highest = 0;
  bool is_optional = false; ///< Left out, it keeps its type's default.
  bool is_whole = false;

  double checked(std::optional<double> value) const;
  double read(std::string_view text) const;
  /// With or without a percent sign.
  Length read_length(std::string_view text) const;
};

/// One of the comma-separated numbers of an argument.
struct Number {
  Limits limits;
  std::function<double(Action)> get;
  std::function<void(Action&, double)> set;
};

/// `member` leads from the operation to the number.
template <typename Op, typename Member> Number number(Member member, Limits limits) {
  using Value = std::remove_reference_t<std::invoke_result_t<Member, Op&>>;
  limits.is_whole = !std::is_floating_point_v<Value>;
  return {limits,
          [member](Action action) {
            return static_cast<double>(std::invoke(member, std::get<Op>(action)));
          },
          [member](Action& action, double value) {
            std::invoke(member, std::get<Op>(action)) = static_cast<Value>(value);
          }};
}

Syntax numbers_syntax(const Action& blank, const std::vector<Number>& numbers);
template <typename Op, typename Value> Syntax one_number(Value Op::* member, Limits limits) {
  return numbers_syntax(Op{}, {number<Op>(member, limits)});
}

Syntax resize_syntax();
template <typename Op> Syntax size_syntax();
Syntax zoom_syntax();
Syntax resample_syntax();
Syntax crop_syntax();
Syntax flip_syntax();
Syntax affine_syntax();
Syntax perspective_syntax();
Syntax threshold_syntax();
Syntax auto_levels_syntax();
Syntax lut_syntax();
Syntax convolve_syntax();
Syntax kernel_syntax();
/// An 8-bit level, or a percentage.
template <typename Op> Syntax level_syntax(double Op::* member, std::string_view name);
template <typename Op> Syntax layer_syntax();

Layer layer_named(std::string_view name, const LayerLoader& load);
void check_layer(const Layer& layer);
/// A kernel's RADIUS, which a macro may give in place of its file.
std::optional<int> radius_of(const op::Kernel& kernel, const Settings& settings);

std::string to_string(Length length);

} // namespace texel
