#pragma once

#include "compare/results.hpp"
#include "compare/subjects.hpp"

#include <texel/engine.hpp>

namespace texel::compare {

/// The variants to try. An empty list stands for every value.
struct Matrix {
  std::vector<Layout> layouts{};
  std::vector<Sampling> samplings{};
  std::vector<Schedule> schedules{};
  std::vector<Size> work_groups{}; ///< For the pixel and tile schedules. Empty: texel's choice.
  /// Keeps to the variants that some finding needs, since each takes a while to compile.
  bool is_brief = false;

  /// Every combination, whether or not a device can run it.
  std::vector<Variant> variants() const;
};

/// Leaves out of empty lists what cannot be chosen, or only moves more bytes: samplers and floats.
Matrix narrowed_for_tuning(Matrix matrix);

struct Experiment {
  std::vector<Subject> subjects;
  std::optional<View> input{}; ///< Unset: a generated image.
  std::vector<Size> sizes{};   ///< Empty: the input's, or one that suits the device.
  Matrix matrix{};
  /// The patience is shared among the subjects.
  Repeats repeats{.budget_ms = 50, .patience_ms = 2000};
  bool sweeps = false; ///< Follows the leading variants through sizes and work-groups.
  bool tunes = false;
};

/// The sizes that an experiment runs at on a device, the largest last.
std::vector<Size> sizes_for(const Experiment& experiment, const Device& device);

/// The input, or else a generated image, in this shape.
Image source_for(const Engine& engine, const Experiment& experiment, Shape shape);

/// What a sweep tries: work-groups from square to flat, and fractions of each side.
constexpr std::array<Size, 5> swept_groups = {{{8, 8}, {16, 16}, {32, 8}, {64, 4}, {128, 1}}};
constexpr std::array<int, 3> swept_divisors = {8, 4, 2};

/// Throws a UsageError if the experiment cannot be done, such as for a crop outside the image.
void check_experiment(const Experiment& experiment, const Device& device);

struct Progress {
  std::string step; ///< "blur at 640x480"
  double done = 0;  ///< Of the whole experiment, from 0 to 1.
};
using Announcer = std::function<void(const Progress&)>;

DeviceResults run_experiment(const Engine& engine, const Experiment& experiment,
                             const Announcer& announce);

} // namespace texel::compare
