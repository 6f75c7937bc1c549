#include "cli/progress.hpp"

#include "platform/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace texel::cli {

void ProgressBar::advance(std::uint64_t bytes, bool took_work) {
  ++files_done_;
  if (took_work) {
    ++files_worked_;
    bytes_worked_ += bytes;
  } else {
    bytes_ -= bytes;
  }
}

std::string ProgressBar::line(int columns) const {
  std::string figures = fmt::format("{}/{}", files_done_, files_);
  // By bytes, since the largest files come first.
  const double share = bytes_ == 0 ? 0 : static_cast<double>(bytes_worked_) / bytes_;
  if (share > 0) {
    const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
    const long left = std::lround(seconds * (1 - share) / share);
    figures += fmt::format("  {:.1f} files/s  {}:{:02} left", files_worked_ / seconds, left / 60,
                           left % 60);
  }
  const int width = std::clamp(columns - 50, 0, 30);
  const std::string filled(std::lround(share * width), '#');
  return fmt::format("[{:<{}}] {}", filled, width, figures).substr(0, columns - 1);
}

void ProgressBar::show() {
  if (visible_ && Clock::now() - drawn_at_ < std::chrono::milliseconds(100)) {
    return;
  }
  if (const int columns = terminal_columns(stderr); columns > 0) {
    std::fputs(fmt::format("\r{}\x1b[K", line(columns)).c_str(), stderr);
    drawn_at_ = Clock::now();
    visible_ = true;
  }
}

void ProgressBar::hide() {
  if (std::exchange(visible_, false)) {
    std::fputs("\r\x1b[K", stderr);
  }
}

} // namespace texel::cli
