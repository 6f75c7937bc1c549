#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace texel::cli {

/// The last line of a terminal, which holds a bar and is drawn again and again.
class StatusLine {
public:
  using Clock = std::chrono::steady_clock;

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  /// "1:05 left", if this share of the work took the time so far.
  std::string time_left(double share) const;
  /// Draws the line on stderr, unless that is no terminal or it was drawn a moment ago.
  void show(double share, const std::string& text);
  /// Clears the line, so that other text can be written.
  void hide();

private:
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_at_;
  bool visible_ = false;
};

/// Work in named steps: a bar on a terminal, and elsewhere a line for each step.
class StepProgress {
public:
  ~StepProgress() { line_.hide(); }
  void show(const std::string& step, double share);

private:
  StatusLine line_;
  std::string step_;
};

/// A line on the terminal with a bar, the rate and the time left.
class ProgressBar {
public:
  ProgressBar(std::size_t files, std::uint64_t bytes) : files_(files), bytes_(bytes) {}

  /// Counts a file. One that took no work says nothing about the time that the rest will take.
  void advance(std::uint64_t bytes, bool took_work);
  /// Draws the line, unless it was drawn a moment ago.
  void show();
  /// Clears the line, so that other text can be written.
  void hide() { line_.hide(); }

private:
  std::size_t files_;
  std::uint64_t bytes_;
  std::size_t files_done_ = 0;
  std::size_t files_worked_ = 0;
  std::uint64_t bytes_worked_ = 0;
  StatusLine line_;
};

} // namespace texel::cli
