#pragma once

#include <texel/image.hpp>
#include <texel/names.hpp>
#include <texel/profile.hpp>

#include <array>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace texel {
namespace batch {

enum class Status : std::uint8_t { ok, planned, unchanged, skipped, failed };

/// What a file's time is spent on.
enum class Phase : std::uint8_t { decode, device, encode, write };

} // namespace batch

template <> struct Names<batch::Status> {
  static constexpr std::string_view what = "status";
  static constexpr std::array<std::string_view, 5> names = {"ok", "planned", "unchanged", "skipped",
                                                            "failed"};
};
template <> struct Names<batch::Phase> {
  static constexpr std::string_view what = "phase";
  static constexpr std::array<std::string_view, 4> names = {"decode", "device", "encode", "write"};
};

namespace batch {

struct PhaseSpan {
  std::thread::id thread;
  std::chrono::steady_clock::time_point start;
  std::chrono::steady_clock::time_point end;
};

class PhaseTimes {
public:
  PhaseTimes() = default;
  explicit PhaseTimes(bool keeps_spans) : keeps_spans_(keeps_spans) {}

  /// Calls `work` and returns what it does.
  template <typename Work> decltype(auto) time(Phase phase, Work&& work) {
    const auto index = static_cast<std::size_t>(phase);
    const Lap lap{spent_.at(index), keeps_spans_ ? &spans_.at(index) : nullptr};
    return work();
  }

  double milliseconds(Phase phase) const {
    return spent_.at(static_cast<std::size_t>(phase)).count();
  }
  const std::vector<PhaseSpan>& spans(Phase phase) const {
    return spans_.at(static_cast<std::size_t>(phase));
  }

private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  struct Lap {
    Milliseconds& total;
    std::vector<PhaseSpan>* spans;
    Clock::time_point start = Clock::now();
    ~Lap() {
      const Clock::time_point end = Clock::now();
      static std::mutex adding; // Several encoders may finish a lap at once.
      const std::lock_guard lock(adding);
      total += end - start;
      if (spans != nullptr) {
        spans->push_back({std::this_thread::get_id(), start, end});
      }
    }
  };

  std::array<Milliseconds, Names<Phase>::names.size()> spent_{};
  std::array<std::vector<PhaseSpan>, Names<Phase>::names.size()> spans_{};
  bool keeps_spans_ = false;
};

struct OutputResult {
  std::string path; ///< Empty if the input failed before its outputs could be named.
  Status status = Status::planned;
  std::string error;
  Size size;
  std::uint64_t bytes = 0;
};

struct Decoding {
  /// Who decoded a JPEG. An irregular one went from the kernels to libjpeg.
  enum class Jpeg : std::uint8_t { kernels, libjpeg, irregular };

  std::optional<Jpeg> jpeg;
  Profile profile; ///< Apart from the pipeline's, which may run on another thread.
};

struct FileResult {
  std::string input;
  std::uint64_t bytes = 0;
  Size size; ///< Upright; 0x0 if the file was not opened.
  int frames = 0;
  std::vector<OutputResult> outputs; ///< Never empty.
  std::vector<std::string> left_out; ///< The parts that were damaged, or whose loss was allowed.
  PhaseTimes times;
  Profile profile;
  Decoding decoding;
};

} // namespace batch
} // namespace texel
