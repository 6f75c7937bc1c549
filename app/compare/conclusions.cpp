#include "compare/conclusions.hpp"

#include "compare/contest.hpp"
#include "compare/findings.hpp"
#include "compare/tables.hpp"
#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace texel::compare {
namespace {

std::vector<Pair> fastest_of_each_kind(const DeviceResults& results, Summary Timing::* time,
                                       bool (*admits)(const Row&)) {
  std::vector<Pair> pairs;
  for (const Study& study : results.studies) {
    const Row* image = study.main().fastest(uses_image, time);
    const Row* buffer =
        study.main().fastest([&](const Row& row) { return uses_buffer(row) && admits(row); }, time);
    if (image != nullptr && buffer != nullptr) {
      pairs.push_back({study.name, *image, *buffer, time});
    }
  }
  return pairs;
}

Contest contest_of(const std::vector<Pair>& pairs, Summary Timing::* time) {
  Contest contest("the image", "the buffer");
  for (const Pair& pair : pairs) {
    contest.add(pair.operation, pair.first.timing.*time, pair.second.timing.*time);
  }
  return contest;
}

struct Answer {
  std::string_view code;
  std::string_view headline;

  bool operator==(const Answer&) const = default;
};
constexpr Answer use_images{"image", "Use image objects on this device."};
constexpr Answer use_buffers{"buffer", "Use buffers on this device."};
constexpr Answer it_depends{"depends", "Images or buffers: it depends on the work."};
constexpr Answer too_noisy{"too noisy", "Too noisy to tell images from buffers."};

/// A side must win most of the pairs, and lose none.
Answer answer_of(const Contest& contest) {
  if (2 * contest.too_noisy() >= contest.total()) {
    return too_noisy;
  }
  if (contest.wins(0) > 0 && contest.wins(1) > 0) {
    return it_depends;
  }
  const int wins = contest.wins(0) + contest.wins(1);
  if (2 * wins > contest.total()) {
    return contest.wins(0) > 0 ? use_images : use_buffers;
  }
  if (2 * (wins + contest.too_noisy()) > contest.total()) {
    return too_noisy;
  }
  if (2 * wins == contest.total()) {
    return it_depends;
  }
  return {"tie", wins + contest.too_noisy() == 0 ? "Images and buffers tie on this device."
                                                 : "Images and buffers mostly tie on this device."};
}

/// A user's fastest image kernel, and the fastest buffer kernel that moves as many bytes.
std::vector<Pair> kernels_of_equal_bytes(const DeviceResults& results) {
  std::vector<Pair> pairs;
  for (const Study& study : results.studies) {
    const Row* image = study.main().fastest(uses_image, &Timing::kernel);
    const auto is_its_equal = [image](const Row& row) {
      // A saved run's bytes are worked out from rounded rates.
      return image != nullptr && uses_buffer(row) &&
             std::abs(1.0 * row.timing.kernel_bytes - image->timing.kernel_bytes) <=
                 0.01 * image->timing.kernel_bytes;
    };
    if (const Row* buffer = study.main().fastest(is_its_equal, &Timing::kernel)) {
      pairs.push_back({study.name, *image, *buffer});
    }
  }
  return pairs;
}

/// The fairest pairs that were measured.
Finding leading_line(const DeviceResults& results) {
  Finding line =
      results.is_program()
          ? Finding{"same-bytes", "Your fastest kernel of each kind, on the same bytes per pixel",
                    "", kernels_of_equal_bytes(results)}
          : Finding{"same-arithmetic", "Same arithmetic and bytes per pixel", "",
                    like_for_like(results)};
  if (line.pairs.empty()) {
    return {"nearest-pair", "The nearest pairs, whose arithmetic or bytes per pixel differ", "",
            fastest_of_each_kind(results, &Timing::kernel, has_work_groups)};
  }
  return line;
}

void answer_from(Finding lead, Conclusions& conclusions) {
  const Contest kernels = contest_of(lead.pairs, &Timing::kernel);
  const Contest totals = contest_of(lead.pairs, &Timing::device);
  Answer answer = answer_of(kernels);
  if (const Answer overall = answer_of(totals); (answer == use_images && overall == use_buffers) ||
                                                (answer == use_buffers && overall == use_images)) {
    answer = {"depends", "Images or buffers: it depends on whether transfers count."};
  }
  conclusions.answer = answer.code;
  conclusions.headline = answer.headline;
  lead.text = fmt::format("by the kernel alone, {}. With transfers, {}.", kernels.outcome("pair"),
                          totals.outcome("pair"));
  conclusions.verdict.push_back(std::move(lead));
}

Finding any_method_line(const DeviceResults& results) {
  Finding line{"any-method", "Fastest of each kind, by any method", "",
               fastest_of_each_kind(results, &Timing::device, any_row)};
  line.text = fmt::format("with transfers, {}.",
                          contest_of(line.pairs, &Timing::device).outcome("operation"));
  if (!std::ranges::all_of(line.pairs, has_work_groups,
                           [](const Pair& pair) -> const Row& { return pair.second; })) {
    line.text += " Here the buffer runs as strips, which work on 16 pixels at once. Neither an "
                 "image object nor your own kernel can do that.";
  }
  return line;
}

/// For kernels of one kind, whose only question is which is fastest.
std::string program_headline(const DeviceResults& results) {
  const std::vector<Row>& rows = results.studies.front().main().rows;
  if (results.studies.size() > 1 || rows.size() < 2 || !rows[1].accuracy.correct) {
    return "The kernels were timed, with no image to set against a buffer.";
  }
  const std::string best = label_of(rows[0]);
  const std::string next = label_of(rows[1]);
  switch (judge(rows[0].timing.device, rows[1].timing.device)) {
  case Result::tie:
    return fmt::format("{} and {} tie on this device.", best, next);
  case Result::too_noisy:
    return fmt::format("Too noisy to tell {} from {}.", best, next);
  default:
    return fmt::format("Use {} on this device.", best);
  }
}

/// Names few variants: of those that tie for first, the one that is first most often.
std::string winners_of(const DeviceResults& results) {
  std::map<std::string, int> firsts;
  for (const Study& study : results.studies) {
    for (const Row& row : study.main().rows) {
      firsts[name_of(row)] += row.rank == 1 ? 1 : 0;
    }
  }
  std::map<std::string, std::vector<std::string>> operations_by_winner;
  for (const Study& study : results.studies) {
    std::string winner;
    for (const Row& row : study.main().rows) {
      if (row.rank == 1 && firsts[name_of(row)] > firsts[winner]) {
        winner = name_of(row);
      }
    }
    if (!winner.empty()) {
      operations_by_winner[winner].push_back(study.name);
    }
  }
  std::string text;
  for (const auto& [winner, operations] : operations_by_winner) {
    const bool wins_all = operations.size() == results.studies.size();
    text += (text.empty() ? "nothing beats " : ", or ") + winner;
    if (results.studies.size() > 1) {
      text += wins_all && !results.is_program() ? " for any of the operations"
                                                : " for " + listed(operations);
    }
  }
  const bool is_in_doubt = std::ranges::any_of(results.studies, [](const Study& study) {
    return !study.main().rows.empty() && study.main().rows.front().too_noisy;
  });
  return text.empty() ? "" : text + (is_in_doubt ? ", though noise leaves that in doubt." : ".");
}

std::vector<std::string> warnings_of(const DeviceResults& results) {
  std::vector<std::string> warnings = results.notes;
  if (const int wrong = results.wrong_count(); wrong > 0) {
    warnings.push_back(fmt::format("{} {}{} gave wrong pixels or failed to run, and {} not ranked.",
                                   wrong, results.is_program() ? "kernel" : "variant",
                                   wrong == 1 ? "" : "s", wrong == 1 ? "is" : "are"));
  }
  int doubtful = 0;
  int noisy = 0;
  bool too_few_runs = false;
  int all = 0;
  for (const Study& study : results.studies) {
    for (const Skipped& skipped : study.main().skipped) {
      if (skipped.failed && study.is_program) {
        add_once(warnings, skipped.kernel.label + " failed: " + skipped.reason + ".");
      }
    }
    for (const Row& row : study.main().rows) {
      doubtful += row.timing.clocks_disagree ? 1 : 0;
      noisy += row.timing.device.spread > row.timing.device.median / 4 ? 1 : 0;
      too_few_runs = too_few_runs || row.timing.repeats < 3;
      ++all;
      if (!row.disagreement.empty()) {
        add_once(warnings, name_of(row) + " " + row.disagreement);
      }
    }
  }
  if (doubtful > 0) {
    warnings.push_back(fmt::format("The event times of {} of {} variants disagree with the wall "
                                   "clock and are marked \"clock?\"; go by their wall time.",
                                   doubtful, all));
  }
  if (too_few_runs) {
    warnings.emplace_back("Fewer than 3 --repeats cannot tell a difference from noise.");
  } else if (4 * noisy > all) {
    warnings.push_back(fmt::format("The times of {} of {} variants spread by more than a quarter. "
                                   "Stop other work, or use "
                                   "larger --sizes or more --repeats.",
                                   noisy, all));
  }
  return warnings;
}

} // namespace

Conclusions conclude(const DeviceResults& results) {
  Conclusions conclusions{.warnings = warnings_of(results), .findings = findings_of(results)};
  const std::string winners = winners_of(results);
  if (winners.empty()) {
    conclusions.headline = "Nothing could be ranked: each entry was skipped or wrong.";
    return conclusions;
  }
  if (Finding lead = leading_line(results); !lead.pairs.empty()) {
    answer_from(std::move(lead), conclusions);
  } else if (results.is_program()) {
    conclusions.headline = program_headline(results);
  } else {
    conclusions.headline = results.device.has_images
                               ? "No image was ranked beside a buffer that works in the same way."
                               : "Use buffers: this device has no image objects.";
  }
  if (Finding line = any_method_line(results); !results.is_program() && !line.pairs.empty()) {
    conclusions.verdict.push_back(std::move(line));
  }
  conclusions.verdict.push_back({"fastest", "Fastest of all", winners});
  if (!conclusions.answer.empty() && emulates_images(results.device)) {
    conclusions.verdict.push_back({"emulation", "This device is a CPU",
                                   "it emulates image objects in software, so its answer says "
                                   "nothing about a GPU."});
  }
  return conclusions;
}

} // namespace texel::compare
