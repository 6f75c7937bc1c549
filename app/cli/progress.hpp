#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace texel::cli {

/// A line on the terminal with a bar, the rate and the time left.
class ProgressBar {
public:
  ProgressBar(std::size_t files, std::uint64_t bytes) : files_(files), bytes_(bytes) {}

  /// Counts a file. One that took no work says nothing about the time that the rest will take.
  void advance(std::uint64_t bytes, bool took_work);
  /// Draws the line, unless it was drawn a moment ago.
  void show();
  /// Clears the line, so that other text can be written.
  void hide();

private:
  using Clock = std::chrono::steady_clock;

  std::string line(int columns) const;

  std::size_t files_;
  std::uint64_t bytes_;
  std::size_t files_done_ = 0;
  std::size_t files_worked_ = 0;
  std::uint64_t bytes_worked_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_at_;
  bool visible_ = false;
};

} // namespace texel::cli
