#include "compare/findings.hpp"

#include "compare/contest.hpp"
#include "core/text.hpp"
#include "plan/storage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace texel::compare {
namespace {

/// A row, and how it holds its pixels.
struct Entrant {
  const Row& row;
  Variant variant;
  Storage storage;
};

bool differ_only_in_layout(const Entrant& first, const Entrant& second) {
  Variant moved = first.variant;
  moved.layout = second.variant.layout;
  return moved == second.variant;
}

Storage interleaved(Storage storage) {
  storage.kind = Storage::Kind::packed;
  return storage;
}

bool image_and_equal_buffer(const Entrant& first, const Entrant& second) {
  return uses_image(first.row) && interleaved(first.storage) == second.storage &&
         differ_only_in_layout(first, second);
}

bool sampler_and_manual(const Entrant& first, const Entrant& second) {
  Variant by_hand = first.variant;
  by_hand.sampling = Sampling::manual;
  return first.variant.sampling == Sampling::sampler && by_hand == second.variant;
}

bool interpolating_and_manual(const Entrant& first, const Entrant& second) {
  return first.row.sampler_interpolates && sampler_and_manual(first, second);
}

bool addressing_and_manual(const Entrant& first, const Entrant& second) {
  return !first.row.sampler_interpolates && sampler_and_manual(first, second);
}

bool floats_and_levels(const Entrant& first, const Entrant& second) {
  Storage as_floats = second.storage;
  as_floats.sample = Storage::Sample::f32;
  return second.storage.sample < Storage::Sample::f32 && as_floats == first.storage &&
         first.variant.sampling == Sampling::manual && differ_only_in_layout(first, second);
}

bool planar_and_packed(const Entrant& first, const Entrant& second) {
  return first.storage.kind == Storage::Kind::planar &&
         interleaved(first.storage) == second.storage && differ_only_in_layout(first, second);
}

template <Schedule schedule> bool scheduled_and_plain(const Entrant& first, const Entrant& second) {
  return first.variant.schedule == schedule && second.variant.schedule == Schedule::pixel &&
         first.variant.layout == second.variant.layout &&
         first.variant.sampling == Sampling::manual && second.variant.sampling == Sampling::manual;
}

struct Question {
  const char* topic;
  const char* title;
  const char* first;
  const char* second;
  bool (*is_pair)(const Entrant& first, const Entrant& second);
};

constexpr std::array<Question, 7> questions = {{
    {"image-vs-buffer", "Image against buffer, with the same arithmetic and bytes per pixel",
     "the image", "the buffer", image_and_equal_buffer},
    {"sampler-vs-manual", "Sampler against manual interpolation", "the sampler", "manual code",
     interpolating_and_manual},
    {"sampler-vs-manual-edges", "Sampler against manual, where it only handles edges",
     "the sampler", "manual code", addressing_and_manual},
    {"float4-vs-integer", "float4 against integer samples", "float4", "integer storage",
     floats_and_levels},
    {"planar-vs-interleaved", "Planar against interleaved", "planar", "interleaved",
     planar_and_packed},
    {"local-memory-vs-none", "Tiles against single pixels", "the tile", "reading directly",
     scheduled_and_plain<Schedule::tile>},
    {"strip-vs-pixel", "Wide vectors against a work-item per pixel", "the strip",
     "the pixel schedule", scheduled_and_plain<Schedule::strip>},
}};

// A user's kernels may differ in anything, so these pairs are only the nearest that there are.

bool float_and_integer_kernels(const Entrant& first, const Entrant& second) {
  const auto has_floats = [](const Entrant& kernel) {
    return kernel.variant.layout == Layout::buffer_float4;
  };
  return has_floats(first) && second.variant.layout == Layout::buffer_rgba &&
         first.variant.schedule == second.variant.schedule;
}

bool local_and_direct_kernels(const Entrant& first, const Entrant& second) {
  return first.variant.schedule == Schedule::tile && second.variant.schedule == Schedule::pixel &&
         first.row.kernel.memory == second.row.kernel.memory;
}

bool image_and_buffer_kernels(const Entrant& first, const Entrant& second) {
  return uses_image(first.row) && uses_buffer(second.row) &&
         first.variant.work_group == second.variant.work_group;
}

constexpr std::array<Question, 3> program_questions = {{
    {"image-vs-buffer", "Each image kernel against the fastest buffer kernel in its work-group",
     "the image", "the buffer", image_and_buffer_kernels},
    {"float4-vs-integer", "float4 against integer samples", "float4", "integer storage",
     float_and_integer_kernels},
    {"local-memory-vs-none", "Local memory against none", "local memory", "reading directly",
     local_and_direct_kernels},
}};

/// Each correct row with its fastest partner.
std::vector<Pair> pairs_for(const Question& question, const DeviceResults& results) {
  std::vector<Pair> pairs;
  for (const Study& study : results.studies) {
    const Measurement& measurement = study.main();
    const auto entrant = [&measurement](const Row& row) {
      return Entrant{row, row.variant, storage_of(row.variant.layout, measurement.source.format)};
    };
    for (const Row& first : measurement.rows) {
      const Row* second = measurement.fastest(
          [&](const Row& row) { return question.is_pair(entrant(first), entrant(row)); });
      if (first.accuracy.correct && second != nullptr) {
        pairs.push_back({study.name, first, *second});
      }
    }
  }
  return pairs;
}

std::string accuracy_cost(const std::vector<Pair>& pairs) {
  double by_sampler = 0;
  double by_hand = 0;
  for (const Pair& pair : pairs) {
    by_sampler = std::max(by_sampler, pair.first.accuracy.max_error);
    by_hand = std::max(by_hand, pair.second.accuracy.max_error);
  }
  return fmt::format(" Its largest error is {:.2f} levels, against {:.2f}.", by_sampler, by_hand);
}

Finding answer(const Question& question, const DeviceResults& results) {
  Finding finding{question.topic, question.title, "", pairs_for(question, results)};
  Contest contest(question.first, question.second);
  for (const Pair& pair : finding.pairs) {
    contest.add(pair.operation, pair.first_ms(), pair.second_ms());
  }
  if (contest.total() > 0) {
    finding.text = contest.outcome("pair") + ".";
    if (std::string_view(question.topic).starts_with("sampler")) {
      finding.text += accuracy_cost(finding.pairs);
    }
  }
  return finding;
}

/// "30 to 45% of the best image's time", or nothing if no row passes the test.
void add_transfer_share(std::vector<std::string>& phrases, const DeviceResults& results,
                        bool (*test)(const Row&), std::string_view kind) {
  std::vector<double> shares;
  for (const Study& study : results.studies) {
    const Row* best = study.main().fastest(test);
    if (best != nullptr && best->timing.device.median > 0) {
      shares.push_back(100 - 100 * best->timing.kernel.median / best->timing.device.median);
    }
  }
  if (!shares.empty()) {
    phrases.push_back(fmt::format("{}% of the best {}'s time", range_of(shares, 0), kind));
  }
}

Finding transfer_finding(const DeviceResults& results) {
  Finding finding{"kernel-vs-transfers", "Kernel alone against with transfers"};
  std::vector<std::string> overtaken;
  for (const Study& study : results.studies) {
    const Row* by_kernel = study.main().fastest(any_row, &Timing::kernel);
    const Row* overall = study.main().fastest(any_row);
    if (overall != nullptr && has_winner(by_kernel->timing.kernel, overall->timing.kernel) &&
        has_winner(by_kernel->timing.device, overall->timing.device)) {
      overtaken.push_back(study.name);
      finding.pairs.push_back({study.name, *by_kernel, *overall, &Timing::device});
    }
  }
  std::vector<std::string> shares;
  add_transfer_share(shares, results, uses_image, "image");
  add_transfer_share(shares, results, uses_buffer, "buffer");
  if (!shares.empty()) {
    finding.text = fmt::format(
        "transfers and layout conversion take {}. Counting them changes {}.", listed(shares),
        overtaken.empty() ? "no winner" : "the winner of " + listed(overtaken));
  }
  return finding;
}

Finding baseline_finding(const DeviceResults& results) {
  Contest contest("texel", "OpenCV");
  int threads = 0;
  for (const Study& study : results.studies) {
    const std::vector<Baseline>& baselines = study.main().baselines;
    const Row* best = study.main().fastest(any_row, &Timing::wall);
    if (best != nullptr && !baselines.empty() && baselines.back().same_maths) {
      const bool one_is_faster = baselines.front().wall.median < baselines.back().wall.median;
      contest.add(study.name, best->timing.wall,
                  (one_is_faster ? baselines.front() : baselines.back()).wall);
      threads = baselines.back().threads;
    }
  }
  return {"texel-vs-opencv",
          fmt::format("The fastest variant against OpenCV on {}, by wall time",
                      threads > 1 ? fmt::format("the better of 1 and {} threads", threads)
                                  : "1 thread"),
          contest.total() > 0 ? contest.outcome("operation") + "." : ""};
}

bool is_quicker(const Row* first, const Row* second) {
  return first->timing.kernel.median < second->timing.kernel.median;
}

struct Choice {
  const char* topic;
  const char* title;
  std::string (*whose)(const Row&);
  std::string (*value)(const Row&);
};

constexpr std::array<Choice, 2> swept_choices = {{
    {"defines", "The fastest -D values against the slowest",
     [](const Row& row) { return row.kernel.name; },
     [](const Row& row) { return to_string(row.kernel.defines); }},
    {"work-groups", "The fastest work-group against the slowest",
     [](const Row& row) { return row.kernel.label; },
     [](const Row& row) { return to_string(row.variant.work_group); }},
}};

/// For each of a user's kernels, the best that its fastest value can do, and its slowest.
std::vector<Pair> pairs_for(const Choice& choice, const DeviceResults& results) {
  std::vector<Pair> pairs;
  for (const Study& study : results.studies) {
    std::map<std::pair<std::string, std::string>, std::map<std::string, const Row*>> bests;
    for (const Row& row : study.main().rows) {
      if (row.accuracy.correct) {
        const Row*& best = bests[{row.kernel.file, choice.whose(row)}][choice.value(row)];
        best = best == nullptr || is_quicker(&row, best) ? &row : best;
      }
    }
    for (const auto& by_value : bests | std::views::values) {
      if (by_value.size() > 1) {
        const auto [quick, slow] = std::ranges::minmax(by_value | std::views::values, is_quicker);
        pairs.push_back({study.name, *quick, *slow});
      }
    }
  }
  return pairs;
}

Finding answer(const Choice& choice, const DeviceResults& results) {
  Finding finding{choice.topic, choice.title, "", pairs_for(choice, results)};
  std::vector<std::string> clauses;
  std::map<Result, std::vector<std::string>> undecided;
  for (const Pair& pair : finding.pairs) {
    if (pair.result() == Result::first_wins) {
      clauses.push_back(fmt::format("for {}, {} is {} times as fast as {}",
                                    choice.whose(pair.first), choice.value(pair.first),
                                    factor_between(pair.first_ms(), pair.second_ms()),
                                    choice.value(pair.second)));
    } else {
      add_once(undecided[pair.result()], choice.whose(pair.first));
    }
  }
  for (const auto& [result, kernels] : undecided) {
    clauses.push_back(fmt::format("for {}, {}", listed(kernels),
                                  result == Result::tie ? "they tie" : "too noisy to tell"));
  }
  for (const std::string& clause : clauses) {
    finding.text += clause + (&clause == &clauses.back() ? "." : "; ");
  }
  return finding;
}

} // namespace

std::vector<Pair> like_for_like(const DeviceResults& results) {
  std::vector<Pair> pairs;
  for (const Study& study : results.studies) {
    const Measurement& measured = study.main();
    const auto fastest = [&measured](Storage storage, Schedule schedule) {
      const auto fits = [&](const Row& row) {
        return storage_of(row.variant.layout, measured.source.format) == storage &&
               row.variant.schedule == schedule && row.variant.sampling == Sampling::manual;
      };
      return measured.fastest(fits, &Timing::kernel);
    };
    const std::size_t before = pairs.size();
    for (const Layout layout : {Layout::image, Layout::image_float}) {
      const Storage storage = storage_of(layout, measured.source.format);
      for (const Schedule schedule : {Schedule::pixel, Schedule::tile}) {
        const Row* image = fastest(storage, schedule);
        const Row* buffer = fastest(interleaved(storage), schedule);
        if (image != nullptr && buffer != nullptr) {
          pairs.push_back({study.name, *image, *buffer});
        }
      }
      if (pairs.size() > before) {
        break;
      }
    }
  }
  return pairs;
}

std::vector<Finding> findings_of(const DeviceResults& results) {
  std::vector<Finding> findings;
  const auto keep = [&findings](Finding finding) {
    if (!finding.text.empty()) {
      findings.push_back(std::move(finding));
    }
  };
  using Questions = std::span<const Question>;
  for (const Question& question :
       results.is_program() ? Questions(program_questions) : Questions(questions)) {
    keep(answer(question, results));
  }
  if (results.is_program()) {
    for (const Choice& choice : swept_choices) {
      keep(answer(choice, results));
    }
  }
  keep(transfer_finding(results));
  keep(baseline_finding(results));
  return findings;
}

} // namespace texel::compare
