#pragma once

#include "compare/program/agreement.hpp"
#include "compare/program/entrants.hpp"
#include "platform/containment.hpp"

#include <texel/engine.hpp>

namespace texel::compare {

/// A kernel in one work-group.
struct Starter {
  const KernelEntry* entry;
  Size group;
  std::span<const KernelEntry> rivals; ///< All with its defines. The first that runs is right.
};

/// What the heats on one device share.
struct Venue {
  const Engine& engine;
  const workshop::Workshop& workshop;
  const ProgramRequest& request;
  const Supervised& supervised;
  std::vector<std::string>& notes;
  /// Some drivers compile at a first launch, which need not be the one that is reported.
  std::map<std::string, double> first_launch_ms{};
};

/// Runs a user's kernels on one image.
class Heat {
public:
  Heat(Venue& venue, View source, Size result) : venue_(venue), source_(source), result_(result) {}

  /// Why the device cannot run it on any image; empty if it can.
  static std::string obstacle(const Starter& starter, const Device& device);

  /// Checks each once and times them in turns. `advance` hears what share of that is done.
  Measurement measure(std::span<const Starter> starters, const Repeats& repeats,
                      const std::function<void(double)>& advance);

  /// What the first of these kernels that runs makes; null if none does.
  std::shared_ptr<const KernelOutput> expected_of(std::span<const KernelEntry> rivals);

private:
  struct Surface {
    std::shared_ptr<const workshop::Memory> memory;
    workshop::Bytes content; ///< The source's pixels, or what a result starts as.
    workshop::Bytes fetched{};
  };
  struct FirstRun {
    Trial trial;
    KernelOutput output;
  };

  std::shared_ptr<const workshop::Memory> buffer(std::size_t bytes) const;
  Surface& surface(const Port& port, bool is_result);
  workshop::Trip trip_of(const Starter& starter);
  /// Throws an UnsupportedError if it cannot run here, and an Error if it fails.
  FirstRun first_run(const Starter& starter);

  Venue& venue_;
  reference::Picture source_;
  Size result_;
  std::map<std::tuple<bool, bool, workshop::Reading, Encoding>, Surface> surfaces_;
  const KernelEntry* expected_from_ = nullptr;
  std::shared_ptr<const KernelOutput> expected_;
};

inline Row row_of(const Starter& starter) {
  return {.variant = starter.entry->variant(starter.group),
          .build_ms =
              starter.group == starter.entry->work_groups.front() ? starter.entry->build_ms : 0,
          .sampler_interpolates = starter.entry->interpolates(),
          .kernel = starter.entry->identity};
}

} // namespace texel::compare
