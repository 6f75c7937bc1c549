#include "compare/contest.hpp"
#include "compare/figures.hpp"
#include "compare/formats.hpp"
#include "compare/saved_runs.hpp"
#include "compare/tables.hpp"
#include "compare/terms.hpp"
#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace texel::compare {
namespace {

/// "A", "B" and so on.
std::string letter_of(std::size_t run) {
  return run < 26 ? std::string(1, static_cast<char>('A' + run)) : std::to_string(run + 1);
}

struct Side {
  std::size_t run;
  const Study* study;
  const Measurement* measurement;
};
using Sides = std::vector<Side>;

/// A user's kernels are matched by their names, whatever their files were called.
std::string subject_of(const Study& study, const DeviceResults& results) {
  if (study.is_program) {
    return results.studies.size() == 1 ? "your kernels" : "your kernels with " + study.name;
  }
  return study.arguments;
}

/// A table for each size. The largest of each run share one, unless the runs have several
/// sizes and some in common.
std::vector<Sides> tables_among(const Sides& sides) {
  const auto size_of = [](const Side& side) { return side.measurement->source.size; };
  const bool share_a_size = std::ranges::any_of(sides, [&](const Side& side) {
    return side.study->measurements.size() > 1 &&
           std::ranges::count(sides, size_of(side), size_of) > 1;
  });
  std::map<std::pair<std::int64_t, int>, Sides> by_size;
  for (const Side& side : sides) {
    const bool is_pooled = !share_a_size && side.measurement == &side.study->main();
    by_size[is_pooled ? std::pair<std::int64_t, int>(INT64_MAX, 0)
                      : std::pair(size_of(side).pixels(), size_of(side).width)]
        .push_back(side);
  }
  return {std::from_range, by_size | std::views::values};
}

std::vector<Sides> matched_measurements(const std::vector<SavedRun>& runs) {
  std::vector<std::string> subjects;
  std::map<std::string, Sides> by_subject;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Study& study : runs[run].results.studies) {
      const std::string subject = subject_of(study, runs[run].results);
      add_once(subjects, subject);
      for (const Measurement& measurement : study.measurements) {
        by_subject[subject].push_back({run, &study, &measurement});
      }
    }
  }
  std::vector<Sides> tables;
  for (const std::string& subject : subjects) {
    tables.append_range(tables_among(by_subject[subject]));
  }
  return tables;
}

/// Releases and devices choose their own work-groups, so one is part of the name only if a run
/// tried several.
std::string matching_name(const Row& row, const Sides& sides) {
  const bool has_several = std::ranges::any_of(sides, [&row](const Side& side) {
    return std::ranges::count(side.measurement->rows, name_of(row),
                              [](const Row& other) { return name_of(other); }) > 1;
  });
  return has_several ? label_of(row) : name_of(row);
}

Summary per_pixel(const Row& row, const Side& side) {
  const auto pixels = static_cast<double>(side.measurement->source.size.pixels());
  const Summary& time = row.timing.device;
  return {time.median / pixels, time.spread / pixels, time.count,
          Interval{time.interval().low / pixels, time.interval().high / pixels}};
}

std::string change_between(Summary first, Summary later) {
  const Result result = judge(first, later);
  return !has_winner(first, later)
             ? std::string(to_string(result))
             : fmt::format("{} times {}", factor_between(first, later),
                           result == Result::first_wins ? "slower" : "faster");
}

report::Table table_of(const Sides& sides) {
  report::Table table{{{sides.front().study->is_program ? "name" : "variant"}}};
  std::vector<std::string> names;
  std::vector<std::map<std::string, const Row*>> rows;
  for (const Side& side : sides) {
    const std::string letter = letter_of(side.run);
    table.columns.push_back({letter + " kernel", true, 1});
    table.columns.push_back({letter + " total", true});
    if (!rows.empty()) {
      const bool is_as_large = side.measurement->source.size == sides[0].measurement->source.size;
      table.columns.push_back(
          {letter + " against " + letter_of(sides[0].run) + (is_as_large ? "" : ", per pixel")});
    }
    rows.emplace_back();
    for (const Row& row : side.measurement->rows) {
      const std::string name = matching_name(row, sides);
      add_once(names, name);
      rows.back().emplace(name, &row);
    }
  }
  for (const std::string& name : names) {
    std::vector<std::string>& cells = table.rows.emplace_back(1, name);
    const auto is_right = [](const Row* row) { return row != nullptr && row->accuracy.correct; };
    const Row* first = rows.front()[name];
    for (std::size_t i = 0; i < sides.size(); ++i) {
      const Row* row = rows[i][name];
      cells.push_back(is_right(row) ? shown(row->timing.kernel) : "-");
      cells.push_back(is_right(row) ? shown(row->timing.device) : row != nullptr ? "WRONG" : "-");
      if (i > 0) {
        cells.push_back(is_right(first) && is_right(row)
                            ? change_between(per_pixel(*first, sides[0]), per_pixel(*row, sides[i]))
                            : "");
      }
    }
  }
  return table;
}

std::string caption_of(const Sides& sides) {
  std::string text;
  bool are_alike = true;
  for (const Side& side : sides) {
    const Shape source = side.measurement->source;
    text += fmt::format("{}{} ran {} on {} {}.", text.empty() ? "" : " ", letter_of(side.run),
                        side.study->arguments, to_string(source.size), to_string(source.format));
    are_alike = are_alike && source == sides.front().measurement->source;
  }
  return text + (are_alike ? ""
                           : " The images differ, so runs are set against each other by their "
                             "time for each pixel, which is only a rough guide.");
}

constexpr const char* side_by_side_key =
    "Times are medians in milliseconds. The total is the kernel with its transfers and any "
    "conversion of the layout, and runs are set against each other by that. A dash marks what a "
    "run did not measure.";

std::string title_of(const SavedRun& run, std::size_t index) {
  return fmt::format("{}: {}, on {}", letter_of(index), run.name, run.results.device.name);
}

std::vector<std::pair<std::string, std::string>> saved_facts(const SavedRun& run) {
  return {{"Command", run.command},
          {"Input", run.input.empty() ? "a generated image" : run.input},
          {"Format", std::to_string(run.format_version)},
          {"Saved verdict", run.verdict}};
}

/// The pairs of one operation stand together, a run below a run.
report::Html chart_of_runs(const std::vector<Conclusions>& all) {
  std::vector<std::string> labels;
  std::map<std::string, std::vector<report::EstimateGroup>> by_label;
  for (std::size_t run = 0; run < all.size(); ++run) {
    for (const Pair& pair :
         all[run].answer.empty() ? std::vector<Pair>() : all[run].verdict[0].pairs) {
      report::EstimateGroup group = pair_estimates(pair);
      add_once(labels, group.label);
      by_label[group.label].emplace_back(group).label = letter_of(run) + ": " + group.label;
    }
  }
  std::vector<report::EstimateGroup> groups;
  for (const std::string& label : labels) {
    groups.append_range(by_label[label]);
  }
  return answer_chart(groups);
}

} // namespace

std::string side_by_side_text(const std::vector<SavedRun>& runs) {
  using report::wrapped_text;
  std::string text;
  std::string verdicts;
  for (const auto& [index, run] : std::views::enumerate(runs)) {
    text += wrapped_text(title_of(run, index));
    const Device& device = run.results.device;
    text += wrapped_text(fmt::format("{}, driver {}", device.platform, device.driver), "   ") +
            wrapped_text(run.command, "   ");
    const Conclusions conclusions = conclude(run.results);
    verdicts += "\n" + wrapped_text(title_of(run, index)) + verdict_text(conclusions);
    for (const std::string& warning : conclusions.warnings) {
      verdicts += wrapped_text(warning, "  ! ");
    }
  }
  text += "\n" + wrapped_text(side_by_side_key);
  for (const Sides& sides : matched_measurements(runs)) {
    text += "\n" + wrapped_text(sides.front().study->name + ": " + caption_of(sides)) +
            report::to_text(table_of(sides));
  }
  return text + verdicts;
}

std::string side_by_side_page(const std::vector<SavedRun>& runs) {
  using report::element;
  std::vector<Conclusions> all;
  report::Html boxes;
  report::Html details;
  for (const auto& [index, run] : std::views::enumerate(runs)) {
    boxes +=
        element("div", verdict_box(title_of(run, index), all.emplace_back(conclude(run.results))));
    details +=
        folded(title_of(run, index), report::fact_list(saved_facts(run)) +
                                         device_sections(run.results, letter_of(index) + ": "));
  }
  const bool are_programs =
      std::ranges::all_of(runs, [](const SavedRun& run) { return run.results.is_program(); });
  report::Html body = element("div", boxes, {{"class", "columns"}, {"style", "gap: 0 1rem"}}) +
                      chart_of_runs(all) + note(answer_terms(are_programs)) +
                      element("h2", "Side by side") + note(side_by_side_key);
  for (const Sides& sides : matched_measurements(runs)) {
    body += element("h3", sides.front().study->name) + note(caption_of(sides)) +
            to_html(table_of(sides));
  }
  return report::page("Saved runs, side by side",
                      body + element("h2", "Each run in full") + details);
}

} // namespace texel::compare
