#pragma once

#include <texel/names.hpp>
#include <texel/variant.hpp>

#include <chrono>
#include <string>
#include <vector>

namespace texel {

enum class Stage : std::uint8_t { upload, convert, kernel, download };
template <> struct Names<Stage> {
  static constexpr std::string_view what = "stage";
  static constexpr std::array<std::string_view, 4> names = {"upload", "convert", "kernel",
                                                            "download"};
};

/// From one timestamp to another, which a faulty clock may put earlier.
constexpr double milliseconds_between(std::uint64_t from_ns, std::uint64_t to_ns) {
  return static_cast<double>(static_cast<std::int64_t>(to_ns - from_ns)) / 1e6;
}

/// One command that a device ran, with the times of its profiling event.
struct Command {
  Stage stage = Stage::kernel; ///< `convert` is a kernel that only changes the layout.
  std::string label;
  std::string queue;                                 ///< "compute", "upload" or "download".
  Variant variant;                                   ///< Of a kernel, with nothing left automatic.
  std::size_t bytes = 0;                             ///< The least that it has to read plus write.
  std::chrono::steady_clock::time_point enqueued_at; ///< On the host's clock.
  // On the device's clock.
  std::uint64_t queued_ns = 0;
  std::uint64_t submitted_ns = 0;
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::vector<std::size_t> waits_for; ///< Indices of earlier commands in the same profile.

  double milliseconds() const { return static_cast<double>(end_ns - start_ns) / 1e6; }
};

/// Runs append to this. It belongs to one thread at a time.
struct Profile {
  std::vector<Command> commands;
  double build_ms = 0; ///< Host time spent building programs.
  /// When a program was ready that the run had waited for, whichever thread built it.
  std::vector<std::chrono::steady_clock::time_point> builds_awaited;

  double milliseconds(Stage stage) const {
    double sum = 0;
    for (const Command& command : commands) {
      sum += command.stage == stage ? command.milliseconds() : 0;
    }
    return sum;
  }
};

} // namespace texel
