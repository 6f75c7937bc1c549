#include "cli/progress.hpp"

#include "platform/process.hpp"
#include "platform/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace texel::cli {

std::string StatusLine::time_left(double share) const {
  const long left = std::lround(seconds() * (1 - share) / share);
  return fmt::format("{}:{:02} left", left / 60, left % 60);
}

void StatusLine::show(double share, const std::string& text) {
  if (visible_ && Clock::now() - drawn_at_ < std::chrono::milliseconds(100)) {
    return;
  }
  if (const int columns = terminal_columns(stderr); columns > 0) {
    const int width = std::clamp(columns - 50, 0, 30);
    const std::string filled(std::lround(share * width), '#');
    const std::string line = fmt::format("[{:<{}}] {}", filled, width, text).substr(0, columns - 1);
    std::fputs(fmt::format("\r{}\x1b[K", line).c_str(), stderr);
    drawn_at_ = Clock::now();
    visible_ = true;
  }
}

void StatusLine::hide() {
  if (std::exchange(visible_, false)) {
    std::fputs("\r\x1b[K", stderr);
  }
}

void StepProgress::show(const std::string& step, double share) {
  const std::string left = share > 0 ? line_.time_left(share) : "";
  const bool is_new = std::exchange(step_, step) != step;
  if (terminal_columns(stderr) > 0) {
    line_.show(share, left + (left.empty() ? "" : "  ") + printable(step));
  } else if (is_new) {
    std::fputs((printable(step) + (left.empty() ? "\n" : ", " + left + "\n")).c_str(), stderr);
  }
}

void ProgressBar::advance(std::uint64_t bytes, bool took_work) {
  ++files_done_;
  if (took_work) {
    ++files_worked_;
    bytes_worked_ += bytes;
  } else {
    bytes_ -= bytes;
  }
}

void ProgressBar::show() {
  std::string figures = fmt::format("{}/{}", files_done_, files_);
  // By bytes, since the largest files come first.
  const double share = bytes_ == 0 ? 0 : static_cast<double>(bytes_worked_) / bytes_;
  if (share > 0) {
    figures += fmt::format("  {:.1f} files/s  {}", files_worked_ / line_.seconds(),
                           line_.time_left(share));
  }
  line_.show(share, figures);
}

} // namespace texel::cli
