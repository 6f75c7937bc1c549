#include "cli/batch_report.hpp"

#include "batch/replacement.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"
#include "platform/text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace texel::cli {
namespace {

using batch::Status;

template <typename Value> Json or_null(const Value& value) {
  return value == Value{} ? Json() : Json(value);
}

Json json_line(const batch::FileResult& file, const batch::OutputResult& output) {
  Json line;
  line["input"] = file.input;
  line["output"] = or_null(output.path);
  line["status"] = name_of(output.status);
  line["error"] = or_null(output.error);
  line["input_width"] = or_null(file.size.width);
  line["input_height"] = or_null(file.size.height);
  line["input_bytes"] = file.bytes;
  line["output_width"] = or_null(output.size.width);
  line["output_height"] = or_null(output.size.height);
  line["output_bytes"] = or_null(output.bytes);
  line["left_out"] = file.left_out;
  line["frames"] = or_null(file.frames);
  for (const batch::Phase phase : all_values<batch::Phase>()) {
    line[fmt::format("{}_ms", name_of(phase))] =
        std::round(file.times.milliseconds(phase) * 100) / 100;
  }
  return line;
}

} // namespace

void BatchReport::start(const batch::JobList& list, bool does_it_all) {
  const std::lock_guard lock(mutex_);
  not_images_ = list.passed_over.not_images;
  unread_images_ = list.passed_over.unread_images.size();
  for (const auto& [path, kind] : list.passed_over.unread_images) {
    if (!style_.quiet) {
      print_file_error(path, fmt::format("skipped, since texel does not read {}", kind));
    }
  }
  if (style_.quiet || style_.dry_run || !does_it_all) {
    return;
  }
  std::uint64_t bytes = 0;
  for (const batch::Job& job : list.jobs) {
    bytes += job.version.bytes;
  }
  progress_.emplace(list.jobs.size(), bytes).show();
}

void BatchReport::add(const batch::FileResult& result) {
  const std::lock_guard lock(mutex_);
  bool converted = false;
  for (const batch::OutputResult& output : result.outputs) {
    ++tally_.outputs.at(static_cast<std::size_t>(output.status));
    if (output.status == Status::ok) {
      converted = true;
      tally_.bytes[1] += output.bytes;
    }
  }
  tally_.bytes[0] += converted ? result.bytes : 0;
  print_lines(result);
  if (progress_) {
    progress_->advance(result.bytes, converted);
    progress_->show();
  }
}

void BatchReport::print_lines(const batch::FileResult& result) {
  if (!result.left_out.empty() && !style_.quiet) {
    if (progress_) {
      progress_->hide();
    }
    print_file_error(result.input, "leaving out " + listed(result.left_out));
  }
  std::string_view last_error;
  for (const batch::OutputResult& output : result.outputs) {
    if (progress_ && (style_.json || output.status == Status::failed)) {
      progress_->hide();
    }
    if (output.status == Status::failed && output.error != last_error) {
      print_file_error(result.input, output.error);
      last_error = output.error;
    }
    if (style_.json) {
      print_json(json_line(result, output));
    } else if (output.status == Status::planned) {
      print_result(fmt::format("{} -> {} ({})\n", printable(result.input), printable(output.path),
                               to_string(output.size)));
    } else if (output.status == Status::unchanged && style_.dry_run) {
      print_result(fmt::format("{} stays unchanged\n", printable(result.input)));
    }
  }
}

void BatchReport::note_compiling(const std::string& label) {
  const std::lock_guard lock(mutex_);
  if (progress_) {
    progress_->hide();
  }
  print_compiling(label);
  if (progress_) {
    progress_->show();
  }
}

void BatchReport::stop() {
  const std::lock_guard lock(mutex_);
  if (progress_) {
    progress_->hide();
    progress_.reset();
  }
}

Tally BatchReport::tally() const {
  const std::lock_guard lock(mutex_);
  return tally_;
}

void BatchReport::summarise(const Tally& total, std::string_view prefix) const {
  if (style_.quiet) {
    return;
  }
  const std::lock_guard lock(mutex_);
  std::string line = style_.dry_run
                         ? fmt::format("{}{} to convert", prefix, total.count(Status::planned))
                         : fmt::format("{}{} converted", prefix, total.count(Status::ok));
  const auto mention = [&line](std::uint64_t count, std::string_view what) {
    line += count > 0 ? fmt::format(", {} {}", count, what) : "";
  };
  mention(total.count(Status::unchanged), "unchanged");
  mention(total.count(Status::failed), "failed");
  mention(total.count(Status::skipped), "skipped as existing");
  mention(unread_images_, unread_images_ == 1 ? "skipped as an image that texel does not read"
                                              : "skipped as images that texel does not read");
  mention(not_images_, not_images_ == 1 ? "skipped as not an image" : "skipped as not images");
  if (total.count(Status::ok) > 0) {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    line += fmt::format(" in {:.2f} s ({} to {})", elapsed.count(), format_bytes(total.bytes[0]),
                        format_bytes(total.bytes[1]));
  }
  std::fputs((line + '\n').c_str(), stderr);
}

} // namespace texel::cli
