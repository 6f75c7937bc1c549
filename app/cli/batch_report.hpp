#pragma once

#include "batch/job_list.hpp"
#include "batch/result.hpp"
#include "cli/progress.hpp"

#include <mutex>

namespace texel::cli {

/// What a batch has done so far.
struct Tally {
  std::array<std::uint64_t, Names<batch::Status>::names.size()> outputs{}; ///< By status.
  std::array<std::uint64_t, 2> bytes{};                                    ///< Read, then written.

  bool operator==(const Tally&) const = default;
  std::uint64_t count(batch::Status status) const {
    return outputs.at(static_cast<std::size_t>(status));
  }
};

struct ReportStyle {
  bool json = false;
  bool quiet = false; ///< No progress and no summary.
  bool dry_run = false;
};

/// Tells the user how a batch goes. Threads may share it.
class BatchReport {
public:
  explicit BatchReport(ReportStyle style) : style_(style) {}

  /// Only a process that does the whole plan can show how far it is.
  void start(const batch::JobList& list, bool does_it_all);
  void add(const batch::FileResult& result);
  /// Removes the progress bar.
  void stop();
  void note_compiling(const std::string& label);

  Tally tally() const;
  /// Prints one line, such as "24 converted, 1 failed in 0.31 s (31.2 MiB to 4.0 MiB)".
  void summarise(const Tally& total, std::string_view prefix = {}) const;

private:
  void print_lines(const batch::FileResult& result);

  ReportStyle style_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::mutex mutex_;
  Tally tally_;
  std::size_t not_images_ = 0;
  std::size_t unread_images_ = 0;
  std::optional<ProgressBar> progress_;
};

} // namespace texel::cli
