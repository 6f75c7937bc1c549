#include "learn/excerpt.hpp"
#include "learn/lessons/experiments.hpp"

#include <bit>
#include <numeric>

namespace texel::learn {
namespace {

using Counts = std::vector<cl_uint>;
constexpr int grey_levels = 256;

// The histogram starts at zero, and every pixel adds one.
std::vector<cl::Event> histogram_by_atomics(const Lab& lab, const cl::Buffer& pixels,
                                            const cl::Buffer& histogram) {
  lab.queue.enqueueFillBuffer(histogram, cl_uint{0}, 0, grey_levels * sizeof(cl_uint));
  return {lab.launch(lab.kernel("count_shared", pixels, histogram), pixels.getInfo<CL_MEM_SIZE>())};
}

// Apart, each item's 256 bins lie together. Interleaved, all the items' bins for one level do.
// A CPU wants a work-item per core, each in a group of its own; a GPU wants thousands.
std::vector<cl::Event> histogram_by_bins(const Lab& lab, const cl::Buffer& pixels,
                                         const cl::Buffer& histogram, bool interleaved) {
  const int items = lab.facts.is_gpu ? 2048 : std::bit_floor<unsigned>(lab.facts.compute_units);
  const cl::NDRange group = lab.facts.is_gpu ? cl::NullRange : cl::NDRange(1);
  const int item_stride = interleaved ? 1 : grey_levels;
  const int level_stride = interleaved ? items : 1;
  const cl::Buffer bins = lab.zeros<cl_uint>(items * grey_levels);
  const int length = pixels.getInfo<CL_MEM_SIZE>();
  const cl::Kernel count =
      lab.kernel("count_private", pixels, length, bins, item_stride, level_stride);
  const cl::Kernel merge =
      lab.kernel("merge_bins", bins, items, item_stride, level_stride, histogram);
  return {lab.launch(count, items, group), lab.launch(merge, grey_levels)};
}

Counts histogram_of(const std::vector<cl_uchar>& grey) {
  Counts counts(grey_levels);
  for (const cl_uchar level : grey) {
    ++counts[level];
  }
  return counts;
}

void show_histograms(const Lab& lab, Results& results) {
  // Twice the side: a short kernel can be over before a CPU's second core has woken.
  const std::vector<cl_uchar> grey = grey_scene<cl_uchar>(2 * lab.side);
  const Counts expected = histogram_of(grey);
  const cl::Buffer pixels = lab.buffer_of(grey);
  const cl::Buffer histogram = lab.zeros<cl_uint>(grey_levels);
  const std::vector<Entrant> entrants = {
      {"the atomic version", "count_shared",
       [&] { return histogram_by_atomics(lab, pixels, histogram); }},
      {"the private version", "count_private",
       [&] { return histogram_by_bins(lab, pixels, histogram, false); }},
      {"the interleaved private version", "count_private",
       [&] { return histogram_by_bins(lab, pixels, histogram, true); }}};
  std::vector<Counts> answers;
  for (const Entrant& entrant : entrants) {
    entrant.enqueue();
    const Counts& counted = answers.emplace_back(lab.read<cl_uint>(histogram));
    results.check(entrant.kernel, "counts every pixel in " + entrant.name,
                  mismatch(counted, expected));
  }
  report::Curve curve{"as count_shared counted them"};
  for (int level = 0; level < grey_levels; ++level) {
    curve.points.push_back({1.0 * level, answers.front()[level] / 1000.0});
  }
  const std::vector<Timed> times = race(entrants, results);
  results.show("histograms",
               report::line_chart({"grey level"}, {"Thousands of pixels"}, {curve}) +
                   time_bars(times),
               fmt::format("For a histogram of {} pixels, {}. With only the addresses changed, {}.",
                           grey.size(), outcome(times[0], times[1]), outcome(times[1], times[2])));
}

/// The buffers of a launch that sums or scans within groups.
struct InGroups {
  InGroups(const Lab& lab, std::size_t values)
      : count(values), group(std::min(count, usual_group(lab))), sums(lab.zeros<cl_uint>(count)),
        totals(lab.zeros<cl_uint>(count / group)), cost(lab.zeros<cl_uchar2>(count)) {}

  static std::size_t usual_group(const Lab& lab) {
    const std::size_t most = lab.largest_group(cl::Kernel(lab.program, "scan_blelloch"));
    return std::clamp<std::size_t>(std::bit_floor(most), 2, 256);
  }
  cl::LocalSpaceArg shared() const { return cl::Local(group * sizeof(cl_uint)); }

  std::size_t count, group;
  cl::Buffer sums, totals, cost;
};

struct GroupCost {
  int steps = 0;
  int additions = 0;
};

GroupCost cost_of_first_group(const Lab& lab, const InGroups& run) {
  const std::vector<cl_uchar2> costs = lab.read<cl_uchar2>(run.cost);
  GroupCost total;
  for (const cl_uchar2& item : std::span(costs).first(run.group)) {
    total = {std::max<int>(total.steps, item.s[0]), total.additions + item.s[1]};
  }
  return total;
}

// Groups cannot wait for each other, so their totals are summed by another launch.
cl_uint sum_by_trees(const Lab& lab, const cl::Buffer& values, const InGroups& run) {
  lab.launch(lab.kernel("tree_sum", values, run.totals, run.shared(), run.cost), run.count,
             run.group);
  return run.count == run.group
             ? lab.read<cl_uint>(run.totals).front()
             : sum_by_trees(lab, run.totals, InGroups(lab, run.count / run.group));
}

void show_reduction(const Lab& lab, const Counts& values, Results& results) {
  const InGroups run(lab, values.size());
  const cl_uint sum = sum_by_trees(lab, lab.buffer_of(values), run);
  const GroupCost cost = cost_of_first_group(lab, run);
  results.check("tree_sum", "sums the picture",
                mismatch(Counts{sum}, {std::reduce(values.begin(), values.end())}));
  results.show("reduction", {},
               fmt::format("A group summed {} values with {} additions in {} steps. The picture's "
                           "mean level came to {:.2f}.",
                           run.group, cost.additions, cost.steps, 1.0 * sum / values.size()));
}

// Each group scans its own values, and leaves their total.
cl::Event scan_in_groups(const Lab& lab, const char* kernel, const cl::Buffer& values,
                         const InGroups& run) {
  return lab.launch(lab.kernel(kernel, values, run.sums, run.totals, run.shared(), run.cost),
                    run.count, run.group);
}

/// The sum of the values before each, within its group.
Counts scanned(const Counts& values, std::size_t group) {
  Counts sums(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums[i] = i % group == 0 ? 0 : sums[i - 1] + values[i - 1];
  }
  return sums;
}

void show_scans(const Lab& lab, const Counts& values, Results& results) {
  const cl::Buffer source = lab.buffer_of(values);
  const std::size_t group = InGroups::usual_group(lab);
  const Counts expected = scanned(values, group);
  std::vector<Entrant> entrants;
  std::vector<GroupCost> costs;
  Table table{{{fmt::format("For {} values", group)}, {"Steps", true}, {"Additions", true}}};
  for (const char* kernel : {"scan_hillis_steele", "scan_blelloch"}) {
    const InGroups run(lab, values.size());
    entrants.push_back({kernel, kernel, [&, kernel, run] {
                          return std::vector{scan_in_groups(lab, kernel, source, run)};
                        }});
    entrants.back().enqueue();
    results.check(kernel, "scans the timed picture",
                  mismatch(lab.read<cl_uint>(run.sums), expected));
    const GroupCost cost = costs.emplace_back(cost_of_first_group(lab, run));
    table.rows.push_back({kernel, fmt::to_string(cost.steps), fmt::to_string(cost.additions)});
  }
  const std::vector<Timed> times = race(entrants, results);
  results.show("scans", to_html(table) + time_bars(times),
               fmt::format("Hillis-Steele made {} additions in {} steps, and Blelloch {} in {}. On "
                           "the clock, {}.",
                           costs[0].additions, costs[0].steps, costs[1].additions, costs[1].steps,
                           outcome(times[0], times[1])));
}

// A long scan: scan each group, scan the groups' totals in the same way, and add those back.
cl::Buffer scan_all(const Lab& lab, const cl::Buffer& values, std::size_t count) {
  const InGroups run(lab, count);
  scan_in_groups(lab, "scan_blelloch", values, run);
  if (count > run.group) {
    const cl::Buffer before = scan_all(lab, run.totals, count / run.group);
    lab.launch(lab.kernel("add_earlier_groups", run.sums, before, cl_int(run.group)), count);
  }
  return run.sums;
}

// Mark, scan, scatter. The last place and the last mark together give the list's length.
Counts list_edges(const Lab& lab, const cl::Buffer& pixels, std::size_t count) {
  const cl::Buffer marks = lab.zeros<cl_uint>(count);
  const cl::Buffer list = lab.zeros<cl_uint>(count);
  lab.launch(lab.kernel("mark_edges", pixels, lab.side, marks), count);
  const cl::Buffer places = scan_all(lab, marks, count);
  const Counts place_of = lab.read<cl_uint>(places);
  if (std::ranges::max(place_of) >= count) {
    return {}; // A broken scan would make `compact` write outside the list.
  }
  lab.launch(lab.kernel("compact", marks, places, list), count);
  Counts edges = lab.read<cl_uint>(list);
  edges.resize(place_of.back() + (lab.read<cl_uint>(marks).back() != 0 ? 1 : 0));
  return edges;
}

void show_compaction(const Lab& lab, const std::vector<cl_uchar>& grey, Results& results) {
  const Image scene = image_from(grey, lab.side, 1);
  Counts expected;
  for (int i = 0; i < std::ssize(grey); ++i) {
    const auto change = [&](int dx, int dy) {
      return std::abs(grey[i] - level_at(scene.view(), i % lab.side + dx, i / lab.side + dy, 0));
    };
    if (change(-1, 0) + change(0, -1) > 40) {
      expected.push_back(i);
    }
  }
  const Counts edges = list_edges(lab, lab.buffer_of(grey), grey.size());
  results.check("mark_edges, the scan and compact", "list the edge pixels in order",
                mismatch(edges, expected));

  std::vector<cl_uchar> dots(grey.size(), 255);
  for (const cl_uint index : edges) {
    dots[index % dots.size()] = 0;
  }
  const std::span start = std::span(edges).first(std::min<std::size_t>(edges.size(), 5));
  results.show("compaction",
               gallery(picture(first_tile(scene), "Part of the source") +
                       picture(first_tile(image_from(dots, lab.side, 1)),
                               "A dot for each entry of the list")),
               fmt::format("The list holds {} of {} pixels ({:.1f}%), and starts with pixels {}.",
                           edges.size(), grey.size(), 100.0 * edges.size() / grey.size(),
                           fmt::join(start, ", ")));
}

void reduce_and_scan(const Lab& lab, Results& results) {
  const std::vector<cl_uchar> grey = grey_scene<cl_uchar>(lab.side);
  const Counts values(grey.begin(), grey.end());
  show_histograms(lab, results);
  show_reduction(lab, values, results);
  show_scans(lab, values, results);
  show_compaction(lab, grey, results);
}

/// A race can give the right answer by luck, so the usual ones are looked for in the code.
void check_calls(const Lab& lab, const char* kernel, const char* claim, const char* prefix,
                 int least, Results& results) {
  const int calls = names_in_kernel(lab.program.getInfo<CL_PROGRAM_SOURCE>(), kernel, prefix);
  results.check(kernel, claim,
                calls >= least
                    ? ""
                    : fmt::format("the number of such calls is {} and should be {}", calls, least));
}

void check_count_shared(const Lab& lab, Results& results) {
  check_calls(lab, "count_shared", "uses an atomic function", "atom", 1, results);
  constexpr int count = 4096;
  for (const bool is_flat : {false, true}) {
    const std::vector<cl_uchar> grey =
        is_flat ? std::vector<cl_uchar>(count, 7) : noise_values<cl_uchar>(count);
    const cl::Buffer pixels = lab.buffer_of(grey);
    const cl::Buffer histogram = lab.zeros<cl_uint>(grey_levels);
    histogram_by_atomics(lab, pixels, histogram);
    results.check("count_shared",
                  is_flat ? "counts pixels that all have one level" : "counts noise",
                  mismatch(lab.read<cl_uint>(histogram), histogram_of(grey)));
  }
}

void check_tree_sum(const Lab& lab, Results& results) {
  const InGroups run(lab, 2 * InGroups::usual_group(lab));
  const Counts values = noise_values<cl_uint>(run.count);
  const auto middle = values.begin() + run.group;
  const cl::Buffer source = lab.buffer_of(values);
  lab.launch(lab.kernel("tree_sum", source, run.totals, run.shared(), run.cost), run.count,
             run.group);
  results.check("tree_sum", "gives the total of each of two groups",
                mismatch(lab.read<cl_uint>(run.totals),
                         {std::reduce(values.begin(), middle), std::reduce(middle, values.end())}));
}

void check_hillis_steele(const Lab& lab, Results& results) {
  check_calls(lab, "scan_hillis_steele",
              "has a barrier before reading, and one before writing again", "barrier", 2, results);
  const InGroups run(lab, 2 * InGroups::usual_group(lab));
  const Counts values = noise_values<cl_uint>(run.count);
  const cl::Buffer source = lab.buffer_of(values);
  scan_in_groups(lab, "scan_hillis_steele", source, run);
  results.check("scan_hillis_steele", "scans each of two groups",
                mismatch(lab.read<cl_uint>(run.sums), scanned(values, run.group)));
}

void check_compact(const Lab& lab, Results& results) {
  constexpr cl_uint unused = 999;
  const Counts marks = {0, 1, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0};
  const std::array inputs = {lab.buffer_of(marks), lab.buffer_of(scanned(marks, marks.size()))};
  const cl::Buffer list = lab.buffer_of(Counts(marks.size(), unused));
  lab.launch(lab.kernel("compact", inputs[0], inputs[1], list), marks.size());
  Counts expected = {1, 2, 5, 8};
  expected.resize(marks.size(), unused);
  results.check("compact", "lists 4 marked pixels of 12, and writes nothing else",
                mismatch(lab.read<cl_uint>(list), expected));
}

} // namespace

Lesson reduce_and_scan_lesson() {
  return {.name = "reduce-and-scan",
          .summary = "Histograms, tree reduction, two scans and compaction",
          .experiment = reduce_and_scan,
          .exercises = {{"count_shared", check_count_shared},
                        {"tree_sum", check_tree_sum},
                        {"scan_hillis_steele", check_hillis_steele},
                        {"compact", check_compact}},
          .needs_images = false};
}

} // namespace texel::learn
