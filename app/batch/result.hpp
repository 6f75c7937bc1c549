#pragma once

#include <texel/image.hpp>
#include <texel/names.hpp>

#include <array>
#include <chrono>
#include <string>
#include <vector>

namespace texel {
namespace batch {

enum class Status : std::uint8_t { ok, planned, skipped, failed };

/// What a file's time is spent on.
enum class Phase : std::uint8_t { decode, device, encode, write };

} // namespace batch

template <> struct Names<batch::Status> {
  static constexpr std::string_view what = "status";
  static constexpr std::array<std::string_view, 4> names = {"ok", "planned", "skipped", "failed"};
};
template <> struct Names<batch::Phase> {
  static constexpr std::string_view what = "phase";
  static constexpr std::array<std::string_view, 4> names = {"decode", "device", "encode", "write"};
};

namespace batch {

/// Each phase is timed by one thread at a time.
class PhaseTimes {
public:
  /// Calls `work` and returns what it does.
  template <typename Work> decltype(auto) time(Phase phase, Work&& work) {
    const Lap lap{spent_.at(static_cast<std::size_t>(phase))};
    return work();
  }

  double milliseconds(Phase phase) const {
    return spent_.at(static_cast<std::size_t>(phase)).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  struct Lap {
    Milliseconds& total;
    Clock::time_point start = Clock::now();
    ~Lap() { total += Clock::now() - start; }
  };

  std::array<Milliseconds, Names<Phase>::names.size()> spent_{};
};

struct OutputResult {
  std::string path; ///< Empty if the input failed before its outputs could be named.
  Status status = Status::planned;
  std::string error;
  Size size;
  std::uint64_t bytes = 0;
};

struct FileResult {
  std::string input;
  std::uint64_t bytes = 0;
  Size size; ///< Upright; 0x0 if the file was not opened.
  int frames = 0;
  std::vector<OutputResult> outputs; ///< Never empty.
  PhaseTimes times;
};

} // namespace batch
} // namespace texel
