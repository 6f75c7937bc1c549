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
  Repeats repeats{};
  bool sweeps = false; ///< Follows the leading variants through sizes and work-groups.
  bool tunes = false;
};

/// The sizes that an experiment runs at on a device, the largest last.
std::vector<Size> sizes_for(const Experiment& experiment, const Device& device);

/// Throws a UsageError if the experiment cannot be done, such as for a crop outside the image.
void check_experiment(const Experiment& experiment, const Device& device);

/// `announce` hears of each step as it starts.
DeviceResults run_experiment(const Engine& engine, const Experiment& experiment,
                             const std::function<void(const std::string&)>& announce);

} // namespace texel::compare
