#pragma once

#include "compute/runner.hpp"

#include <texel/engine.hpp>

namespace texel {

/// All that one call of the engine runs with.
struct Call {
  Runner& runner;
  const Tuning& tuning;
  RunOptions options;

  /// Loads a submission with the tuned variants, or without if those take too much room.
  std::optional<Loaded> load(const std::function<Submission(const Constraints&)>& plan,
                             bool source_on_device = false) const;
};

/// Some of an image, whose first pixel is at x, y in the whole.
struct Held {
  View pixels;
  int x = 0;
  int y = 0;
};

/// Runs one pass in sections that fit the device. Any division gives the same pixels.
class SectionRunner {
public:
  SectionRunner(const Call& call, const Pass& pass) : call_(call), pass_(pass) {}

  /// Gathers what the pass needs to know of its whole source: for a plain copy, the range.
  const cl::Buffer& measure(View source);
  /// Fills `result`, which is `area` of the pass's result. `source` holds what that needs.
  void run(Held source, Rect area, MutableView result);

private:
  const Call& call_;
  const Pass& pass_;
  cl::Buffer measurements_;
};

/// An area of the passes' result, made a pass at a time through host memory. Unless `result` is
/// given, it is returned.
Image run_in_sections(const Call& call, std::span<const Pass> passes, View source, Rect area,
                      std::optional<MutableView> result = {});

/// What an area of a pass's result reads of its layer. `made` holds it if it had to be prepared.
View layer_for(const Call& call, const Pass& pass, Rect area, Image& made);

/// Calls `attempt` on the area, and on both halves of any area for which it returns false.
void divide_until(Rect area, const std::function<bool(Rect)>& attempt);

} // namespace texel
