#pragma once

// What a comparison finds, as plain data.

#include "compare/timing.hpp"
#include "plan/tuning.hpp"

#include <texel/device.hpp>
#include <texel/pipeline.hpp>

#include <memory>

namespace texel::compare {

/// Errors are in 8-bit levels at any depth.
struct Accuracy {
  double max_error = 0;
  double mean_error = 0;
  double allowed_error = 0;
  bool correct = true;
};

/// A small part of a result and its errors, both ready to show.
struct Detail {
  Rect area;
  Image output;
  Image errors;
};

/// One variant on one image.
struct Row {
  Variant variant; ///< As it ran, with nothing left automatic.
  Timing timing{};
  Accuracy accuracy{};
  double build_ms = 0;        ///< Building the programs that no earlier variant had built.
  double first_launch_ms = 0; ///< How long the first run's commands waited; some drivers compile.
  bool sampler_interpolates = false;
  int rank = 0; ///< From 1, by the time on the device; 0 for a wrong variant.
  bool tied = false;
  std::shared_ptr<const Detail> detail{};
};

struct Skipped {
  Variant variant;
  std::string reason;
  bool failed = false; ///< It should have run, but the driver gave an error.
};

/// OpenCV on the CPU.
struct Baseline {
  std::string functions;
  bool same_maths = false;
  int threads = 1;
  Summary wall;
  double max_error = 0;
};

/// Some variants of one pipeline on one image.
struct Measurement {
  Shape source;
  Shape result;
  std::vector<Row> rows{}; ///< The fastest first, and wrong ones last.
  std::vector<Skipped> skipped{};
  std::vector<Baseline> baselines{};
  double copy_gb_per_s = 0; ///< Read plus written by a plain copy of as many bytes.

  /// Of the source or the result, whichever is larger.
  double megapixels() const;
  double megapixels_per_s(const Row& row) const;
  double copy_share(const Row& row) const;
  /// The correct row that passes the test and has the least of one time; null if there is none.
  const Row* fastest(const std::function<bool(const Row&)>& test,
                     Summary Timing::* time = &Timing::device) const;
};

/// Everything about one pipeline.
struct Study {
  std::string name;
  Pipeline pipeline;
  std::vector<Measurement> measurements{}; ///< Every variant at each size, the largest last.
  std::vector<Measurement> size_sweep{};   ///< The leading variants on smaller images.
  std::vector<Measurement> group_sweeps{}; ///< Leading variants in other work-groups.

  /// What conclusions are drawn from.
  const Measurement& main() const { return measurements.back(); }
  /// Calls `visit` with every measurement, and whether it is part of a sweep.
  void for_each(const std::function<void(const Measurement&, bool)>& visit) const;
};

struct DeviceResults {
  Device device;
  std::vector<Study> studies{};
  Tuning tuned{};

  /// The median over the studies.
  double copy_gb_per_s() const;
  /// Variants that gave wrong pixels or a driver's error.
  int wrong_count() const;
};

struct Comparison {
  std::string command; ///< Repeats the measurements.
  std::string input;   ///< Empty for the generated image.
  std::vector<DeviceResults> devices{};
};

/// Orders the rows and ranks the correct ones. Those that tie with a rank's fastest share it.
void rank_rows(std::vector<Row>& rows);

/// Moved by the kernels.
double gigabytes_per_s(const Timing& timing);

inline bool any_row(const Row& /*row*/) { return true; }
inline bool uses_image(const Row& row) { return is_image(row.variant.layout); }
inline bool uses_buffer(const Row& row) { return !uses_image(row); }

/// A CPU has no texture units, so its driver does their work in software.
inline bool emulates_images(const Device& device) { return device.is_cpu && device.has_images; }

} // namespace texel::compare
