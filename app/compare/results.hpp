#pragma once

// What a comparison finds, as plain data.

#include "compare/defines.hpp"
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

/// A kernel of a `--program` file. For texel's own variants, all of it is empty.
struct OwnKernel {
  std::string file{};
  std::string name{};
  Defines defines{};
  std::string label{};  ///< Its name, with the file and the defines that tell it from others.
  std::string memory{}; ///< "uchar4 buffer"
};

/// One variant, or one of the user's kernels, on one image.
struct Row {
  Variant variant; ///< As it ran, with nothing left automatic.
  Timing timing{};
  Accuracy accuracy{};
  double build_ms = 0;        ///< Building the programs that no earlier variant had built.
  double first_launch_ms = 0; ///< How long the first run's commands waited; some drivers compile.
  bool sampler_interpolates = false;
  int rank = 0; ///< From 1, by the time on the device; 0 for a wrong variant.
  bool tied = false;
  bool too_noisy = false; ///< Its place against a neighbour in the ranking could not be told.
  OwnKernel kernel{};
  std::string disagreement{}; ///< Where a user's kernel differs from the first.
  std::shared_ptr<const Detail> detail{};
};

struct Skipped {
  Variant variant;
  std::string reason;
  bool failed = false; ///< It should have run, but the driver gave an error.
  OwnKernel kernel{};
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
  double copy_gb_per_s = 0;                 ///< Read plus written by a plain copy of as many bytes.
  std::optional<double> saved_megapixels{}; ///< For a saved run that lacks the result's size.

  /// Of the source or the result, whichever is larger.
  double megapixels() const;
  double megapixels_per_s(const Row& row) const;
  double copy_share(const Row& row) const;
  /// The correct row that passes the test and has the least of one time; null if there is none.
  const Row* fastest(const std::function<bool(const Row&)>& test,
                     Summary Timing::* time = &Timing::device) const;
};

/// Everything about one pipeline, or about a user's kernels that should give the same pixels.
struct Study {
  std::string name;
  std::string arguments;                   ///< As on a command line.
  std::vector<Measurement> measurements{}; ///< Every variant at each size, the largest last.
  std::vector<Measurement> size_sweep{};   ///< The leading variants on smaller images.
  std::vector<Measurement> group_sweeps{}; ///< Leading variants in other work-groups.
  Defines defines{};                       ///< Of a `--kernel`.
  std::string reference{};                 ///< What errors are measured from.
  bool is_program = false;

  /// What conclusions are drawn from.
  const Measurement& main() const { return measurements.back(); }
  /// Calls `visit` with every measurement, and whether it is part of a sweep.
  void for_each(const std::function<void(const Measurement&, bool)>& visit) const;
};

struct DeviceResults {
  Device device;
  std::vector<Study> studies{};
  Tuning tuned{};
  std::vector<std::string> notes{}; ///< What was done otherwise than asked, and why.

  /// The median over the studies.
  double copy_gb_per_s() const;
  bool is_program() const { return !studies.empty() && studies.front().is_program; }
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
inline bool has_work_groups(const Row& row) { return row.variant.schedule != Schedule::strip; }

/// A CPU has no texture units, so its driver does their work in software.
inline bool emulates_images(const Device& device) { return device.is_cpu && device.has_images; }

} // namespace texel::compare
