#include "compare/conclusions.hpp"

#include "compare/contest.hpp"
#include "compare/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace texel::compare {
namespace {

Contest best_against_best(const DeviceResults& results, Summary Timing::* time) {
  Contest contest("the best image", "the best buffer");
  for (const Study& study : results.studies) {
    const Row* image = study.main().fastest(uses_image, time);
    const Row* buffer = study.main().fastest(uses_buffer, time);
    if (image != nullptr && buffer != nullptr) {
      contest.add(study.name, image->timing.*time, buffer->timing.*time);
    }
  }
  return contest;
}

std::string headline_of(const Contest& contest) {
  if (contest.wins(0) > 0 && contest.wins(1) > 0) {
    return "Images or buffers: it depends on the operation.";
  }
  if (contest.wins(0) + contest.wins(1) == 0) {
    return "Images and buffers tie on this device.";
  }
  return contest.wins(0) > 0 ? "Use image objects on this device." : "Use buffers on this device.";
}

/// Names few variants: of those that tie for first, the one that is first most often.
std::string winners_of(const DeviceResults& results) {
  std::map<std::string, int> firsts;
  for (const Study& study : results.studies) {
    for (const Row& row : study.main().rows) {
      firsts[to_string(row.variant)] += row.rank == 1 ? 1 : 0;
    }
  }
  std::map<std::string, std::vector<std::string>> operations_by_winner;
  for (const Study& study : results.studies) {
    std::string winner;
    for (const Row& row : study.main().rows) {
      if (row.rank == 1 && firsts[to_string(row.variant)] > firsts[winner]) {
        winner = to_string(row.variant);
      }
    }
    if (!winner.empty()) {
      operations_by_winner[winner].push_back(study.name);
    }
  }
  std::string text;
  for (const auto& [winner, operations] : operations_by_winner) {
    const bool wins_all = operations.size() == results.studies.size() && operations.size() > 1;
    text += fmt::format("{}{} for {}", text.empty() ? "Nothing beats " : ", or ", winner,
                        wins_all ? "any of the operations" : listed(operations));
  }
  return text.empty() ? "" : text + ".";
}

std::vector<std::string> warnings_of(const DeviceResults& results) {
  std::vector<std::string> warnings;
  if (const int wrong = results.wrong_count(); wrong > 0) {
    warnings.push_back(
        fmt::format("{} wrong pixels or failed to run, and {} not ranked.",
                    wrong == 1 ? "1 variant gave" : fmt::format("{} variants gave", wrong),
                    wrong == 1 ? "is" : "are"));
  }
  int doubtful = 0;
  int noisy = 0;
  bool too_few_runs = false;
  int all = 0;
  for (const Study& study : results.studies) {
    for (const Row& row : study.main().rows) {
      doubtful += row.timing.clocks_disagree ? 1 : 0;
      noisy += row.timing.device.spread > row.timing.device.median / 4 ? 1 : 0;
      too_few_runs = too_few_runs || row.timing.repeats < 3;
      ++all;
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
    warnings.push_back(fmt::format("The times of {} of {} variants spread by more than a quarter, "
                                   "so ties may hide real differences; stop other work, or use "
                                   "larger --sizes or more --repeats.",
                                   noisy, all));
  }
  return warnings;
}

} // namespace

Conclusions conclude(const DeviceResults& results) {
  Conclusions conclusions{.warnings = warnings_of(results), .findings = findings_of(results)};
  const Contest overall = best_against_best(results, &Timing::device);
  const Contest kernels = best_against_best(results, &Timing::kernel);
  std::string& verdict = conclusions.verdict = winners_of(results);
  if (verdict.empty()) {
    conclusions.headline = "No variant could be ranked.";
    verdict = "Each was skipped or wrong.";
    return conclusions;
  }
  if (overall.total() == 0) {
    conclusions.headline = results.device.has_images
                               ? "Images and buffers were not both ranked."
                               : "Use buffers: this device has no image objects.";
    return conclusions;
  }
  // Transfers over a bus take as long for either, and can drown any difference.
  conclusions.headline = headline_of(overall.wins(0) + overall.wins(1) > 0 ? overall : kernels);
  verdict = fmt::format("With transfers, {}. By the kernel alone, {}. {}",
                        overall.outcome("operation"), kernels.outcome("operation"), verdict);
  if (emulates_images(results.device)) {
    verdict += " This device is a CPU, which emulates image objects in software, so its answer "
               "says nothing about a GPU.";
  }
  return conclusions;
}

} // namespace texel::compare
