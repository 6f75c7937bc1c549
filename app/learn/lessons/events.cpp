#include "learn/lessons/experiments.hpp"
#include "learn/task_charts.hpp"

namespace texel::learn {
namespace {

using Events = std::vector<cl::Event>;
using Greys = std::vector<float>;

constexpr int narrow_radius = 1;
constexpr int wide_radius = 8;
constexpr int band_count = 4;

/// What `smear` should give.
Greys smeared(const Greys& source, int width, int radius) {
  Greys result(source.size());
  for (int i = 0; i < std::ssize(source); ++i) {
    const int x = i % width;
    for (int dx = -radius; dx <= radius; ++dx) {
      result[i] += source[i - x + std::clamp(x + dx, 0, width - 1)];
    }
    result[i] /= static_cast<float>(2 * radius + 1);
  }
  return result;
}

/// What `subtract` should give.
Greys difference(Greys narrow, const Greys& wide) {
  std::ranges::transform(narrow, wide, narrow.begin(),
                         [](float kept, float removed) { return 128 + kept - removed; });
  return narrow;
}

/// A picture, or a band of one, on the host and on the device.
struct Band {
  Band(const Lab& lab, std::span<const float> from, std::span<float> to)
      : pixels(from.data()), answer(to.data()), bytes(from.size_bytes()),
        range(lab.side, from.size() / lab.side), source(lab.zeros<float>(from.size())),
        result(lab.zeros<float>(from.size())) {}

  const float* pixels;
  float* answer;
  std::size_t bytes;
  cl::NDRange range;
  cl::Buffer source, result;
};

struct Queues {
  cl::CommandQueue upload, compute, download;

  // Each download waits for all that it needs, so when they are done, everything is.
  void finish_all() const {
    download.finish(); // This flushes it too.
  }
};

// Three commands. Each gives an event, and the next names it in its wait list. A command may sit
// on the host until its queue is flushed, so flush before another queue waits for it.
Events smear_band(const Lab& lab, const Queues& queues, const Band& band, cl_bool blocking) {
  Events written(1), computed(1), read(1);
  queues.upload.enqueueWriteBuffer(band.source, blocking, 0, band.bytes, band.pixels, nullptr,
                                   &written[0]);
  queues.upload.flush();
  queues.compute.enqueueNDRangeKernel(lab.kernel("smear", band.source, band.result, narrow_radius),
                                      cl::NullRange, band.range, cl::NullRange, &written,
                                      &computed[0]);
  queues.compute.flush();
  queues.download.enqueueReadBuffer(band.result, blocking, 0, band.bytes, band.answer, &computed,
                                    &read[0]);
  return {written[0], computed[0], read[0]};
}

void show_blocking(const Lab& lab, const Queues& one, const Band& whole, Results& results) {
  std::vector<report::Bar> bars;
  for (const cl_bool blocking : {CL_TRUE, CL_FALSE}) {
    std::vector<double> in_calls;
    std::vector<double> in_finish;
    warm_and_time({[&](Profile& /*unused*/) {
      in_calls.push_back(
          compare::wall_milliseconds([&] { smear_band(lab, one, whole, blocking); }));
      in_finish.push_back(compare::wall_milliseconds([&] { one.finish_all(); }));
    }});
    const double calls = compare::summarise(in_calls).median;
    const double finish = compare::summarise(in_finish).median;
    bars.push_back({blocking == CL_TRUE ? "blocking" : "non-blocking",
                    {calls, finish},
                    in_ms(calls + finish)});
  }
  results.show("blocking", report::stacked_bars({"in the three calls", "in finish()"}, bars),
               fmt::format("The three calls held the host for {} when blocking and for {} when "
                           "not. The answer was there after {} and {}.",
                           in_ms(bars[0].parts[0]), in_ms(bars[1].parts[0]), bars[0].remark,
                           bars[1].remark));
}

/// `trips` are the kernel's first launch at this size and a later one.
void show_timestamps(const std::array<Events, 2>& trips, Results& results) {
  Table table{
      {{"Milliseconds"}, {"QUEUED", true}, {"SUBMIT", true}, {"START", true}, {"END", true}}};
  std::vector<Command> kernels;
  for (const Events& trip : trips) {
    const std::uint64_t zero = timestamps_of(trip[0]).queued_ns;
    for (std::size_t i = 0; const char* name : {"upload", "kernel", "download"}) {
      const Command times = timestamps_of(trip[i++]);
      table.rows.push_back({fmt::format("{} trip: {}", kernels.empty() ? "First" : "Later", name)});
      for (const auto time : {times.queued_ns, times.submitted_ns, times.start_ns, times.end_ns}) {
        table.rows.back().push_back(fmt::format("{:.3f}", milliseconds_between(zero, time)));
      }
    }
    kernels.push_back(timestamps_of(trip[1]));
  }
  const auto waited = [](const Command& times) {
    return in_ms(milliseconds_between(times.queued_ns, times.start_ns));
  };
  results.show(
      "timestamps", to_html(table),
      fmt::format(
          "The kernel's first launch at this size waited {} to start and ran for {}. A later "
          "one waited {} and ran for {}.",
          waited(kernels[0]), in_ms(kernels[0].milliseconds()), waited(kernels[1]),
          in_ms(kernels[1].milliseconds())));
}

// The same calls serve both cases: with one queue, the three members are the same queue.
Events smear_bands(const Lab& lab, const Queues& queues, const std::vector<Band>& bands) {
  Events all;
  for (const Band& band : bands) {
    const Events three = smear_band(lab, queues, band, CL_FALSE);
    all.insert(all.end(), three.begin(), three.end());
  }
  queues.finish_all();
  return all;
}

/// Gives each task the times of its event, from the first start.
trace::Graph timed_tasks(trace::Graph graph, const Events& events) {
  const std::uint64_t zero = timestamps_of(events.front()).start_ns;
  for (std::size_t i = 0; i < graph.size(); ++i) {
    const Command times = timestamps_of(events[i]);
    graph[i].start = milliseconds_between(zero, times.start_ns);
    graph[i].end = milliseconds_between(zero, times.end_ns);
  }
  return graph;
}

struct TypicalRun {
  trace::Graph graph; ///< Of the run that took the median time.
  compare::Summary elapsed;
};

/// Runs the ways of doing the tasks many times, in turns.
std::vector<TypicalRun> typical_runs(const trace::Graph& tasks,
                                     const std::vector<std::function<Events()>>& ways) {
  std::vector<std::vector<trace::Graph>> runs(ways.size());
  std::vector<compare::Trial> trials(ways.size());
  for (std::size_t i = 0; i < ways.size(); ++i) {
    trials[i] = [&, i](Profile& /*unused*/) { runs[i].push_back(timed_tasks(tasks, ways[i]())); };
  }
  warm_and_time(trials);
  const auto elapsed = [](const trace::Graph& run) { return analyse(run).elapsed; };
  std::vector<TypicalRun> typical;
  for (std::vector<trace::Graph>& of_way : runs) {
    std::ranges::sort(of_way, {}, elapsed);
    std::vector<double> times(of_way.size());
    std::ranges::transform(of_way, times.begin(), elapsed);
    typical.push_back({of_way[of_way.size() / 2], compare::summarise(times)});
  }
  return typical;
}

std::vector<Band> bands_of(const Lab& lab, std::span<const float> from, std::span<float> to) {
  const std::size_t each = from.size() / band_count;
  std::vector<Band> bands;
  for (std::size_t first = 0; first < from.size(); first += each) {
    bands.emplace_back(lab, from.subspan(first, each), to.subspan(first, each));
  }
  return bands;
}

void show_overlap(const Lab& lab, const Queues& one, const Queues& three, const Greys& grey,
                  Results& results) {
  trace::Graph tasks;
  for (int band = 1; band <= band_count; ++band) {
    for (const char* stage : {"upload", "kernel", "download"}) {
      tasks.push_back({.name = fmt::format("band {}", band), .lane = stage});
    }
  }
  Greys by_one(grey.size());
  Greys by_three(grey.size());
  const std::vector<Band> for_one = bands_of(lab, grey, by_one);
  const std::vector<Band> for_three = bands_of(lab, grey, by_three);
  const std::vector<TypicalRun> runs =
      typical_runs(tasks, {[&] { return smear_bands(lab, one, for_one); },
                           [&] { return smear_bands(lab, three, for_three); }});
  const Greys means = smeared(grey, lab.side, narrow_radius);
  results.check("smear", "is right in bands on one queue", mismatch(by_one, means, 1e-3));
  results.check("smear", "is right in bands on three queues", mismatch(by_three, means, 1e-3));
  const bool is_right = results.is_right("smear");

  const trace::Analysis alone = analyse(runs[0].graph);
  const trace::Analysis shared = analyse(runs[1].graph);
  const double longest = std::max(alone.elapsed, shared.elapsed);
  results.show(
      "overlap",
      timeline("One queue", runs[0].graph, longest) +
          timeline("Three queues", runs[1].graph, longest),
      fmt::format("On average {:.2f} commands were running with one queue, and {:.2f} with "
                  "three. From first start to last end, {}.",
                  alone.work / alone.elapsed, shared.work / shared.elapsed,
                  outcome({"using one queue", runs[0].elapsed, is_right},
                          {"using three queues", runs[1].elapsed, is_right})));
}

// The wait lists are the graph's arrows. The two smears do not wait for each other, and are on
// different queues, so the device is free to run them together.
Events find_detail(const Lab& lab, const Queues& queues, const Band& band, const cl::Buffer& narrow,
                   const cl::Buffer& wide) {
  const cl::CommandQueue& first = queues.upload;
  const cl::CommandQueue& second = queues.compute;
  Events written(1), smears(2), last(2);
  first.enqueueWriteBuffer(band.source, CL_FALSE, 0, band.bytes, band.pixels, nullptr, &written[0]);
  first.enqueueNDRangeKernel(lab.kernel("smear", band.source, narrow, narrow_radius), cl::NullRange,
                             band.range, cl::NullRange, &written, &smears[0]);
  first.flush();
  second.enqueueNDRangeKernel(lab.kernel("smear", band.source, wide, wide_radius), cl::NullRange,
                              band.range, cl::NullRange, &written, &smears[1]);
  second.flush();
  first.enqueueNDRangeKernel(lab.kernel("subtract", narrow, wide, band.result), cl::NullRange,
                             band.range, cl::NullRange, &smears, &last[0]);
  first.enqueueReadBuffer(band.result, CL_TRUE, 0, band.bytes, band.answer, nullptr, &last[1]);
  return {written[0], smears[0], smears[1], last[0], last[1]};
}

void show_task_graph(const Lab& lab, const Queues& queues, const Greys& grey, Results& results) {
  Greys answer(grey.size());
  const Band whole(lab, grey, answer);
  const cl::Buffer narrow = lab.zeros<float>(grey.size());
  const cl::Buffer wide = lab.zeros<float>(grey.size());
  const trace::Graph tasks = {{.name = "upload", .lane = "first queue"},
                              {.name = "narrow smear", .lane = "first queue", .needs = {0}},
                              {.name = "wide smear", .lane = "second queue", .needs = {0}},
                              {.name = "subtract", .lane = "first queue", .needs = {1, 2}},
                              {.name = "download", .lane = "first queue", .needs = {3}}};
  const auto run_once = [&] { return find_detail(lab, queues, whole, narrow, wide); };
  const trace::Graph run = typical_runs(tasks, {run_once}).front().graph;

  const Greys expected =
      difference(smeared(grey, lab.side, narrow_radius), smeared(grey, lab.side, wide_radius));
  results.check("smear and subtract", "give the difference of two smears",
                mismatch(answer, expected, 1e-3));

  const trace::Analysis analysis = analyse(run);
  std::vector<std::string> path(analysis.critical_path.size());
  std::ranges::transform(analysis.critical_path, path.begin(),
                         [&](std::size_t task) { return run[task].name; });
  results.show(
      "graph",
      task_diagram(run, analysis.critical_path) + timeline("As it ran", run, analysis.elapsed) +
          gallery(picture(first_tile(image_from(answer, lab.side, 1)), "Part of the result")),
      fmt::format("Work was {} and span {}, so overlap can gain at most {:.2f} times. The "
                  "critical path was {}. The run took {}.",
                  in_ms(analysis.work), in_ms(analysis.span), analysis.work / analysis.span,
                  fmt::join(path, ", "), in_ms(analysis.elapsed)));
}

void events(const Lab& lab, Results& results) {
  const Greys grey = grey_scene<float>(lab.side);
  Greys answer(grey.size());
  const Band whole(lab, grey, answer);
  const auto new_queue = [&] {
    return cl::CommandQueue(lab.context, lab.device, CL_QUEUE_PROFILING_ENABLE);
  };
  const Queues one{lab.queue, lab.queue, lab.queue};
  const Queues three{new_queue(), new_queue(), new_queue()};

  // An edited kernel that does not fit must fail now, while no transfer is using the host's memory.
  lab.kernel("smear", whole.source, whole.result, 0);
  lab.kernel("subtract", whole.source, whole.source, whole.result);

  const Events first_trip = smear_bands(lab, one, {whole});
  show_blocking(lab, one, whole, results);
  show_timestamps({first_trip, smear_bands(lab, one, {whole})}, results);
  show_overlap(lab, one, three, grey, results);
  show_task_graph(lab, three, grey, results);
}

constexpr Size checked_band{21, 5};

/// Runs a kernel(source, result, radius) on a band.
Greys band_from(const Lab& lab, const char* kernel, const Greys& grey, int radius) {
  const cl::Buffer source = lab.buffer_of(grey);
  const cl::Buffer result = lab.zeros<float>(checked_band.pixels());
  lab.launch(lab.kernel(kernel, source, result, radius),
             cl::NDRange(checked_band.width, checked_band.height));
  return lab.read<float>(result);
}

void check_smear(const Lab& lab, Results& results) {
  const Greys grey = noise_values<float>(checked_band.pixels());
  for (const int radius : {narrow_radius, wide_radius}) {
    results.check("smear", fmt::format("gives the means of radius {} on 21x5 pixels", radius),
                  mismatch(band_from(lab, "smear", grey, radius),
                           smeared(grey, checked_band.width, radius), 1e-3));
  }
}

void check_subtract(const Lab& lab, Results& results) {
  const Greys narrow = noise_values<float>(checked_band.pixels());
  const Greys wide(narrow.rbegin(), narrow.rend());
  const std::array inputs = {lab.buffer_of(narrow), lab.buffer_of(wide)};
  const cl::Buffer result = lab.zeros<float>(narrow.size());
  lab.launch(lab.kernel("subtract", inputs[0], inputs[1], result),
             cl::NDRange(checked_band.width, checked_band.height));
  results.check("subtract", "gives the differences on 21x5 pixels",
                mismatch(lab.read<float>(result), difference(narrow, wide), 1e-3));
}

void check_smear_down(const Lab& lab, Results& results) {
  for (const int radius : {1, 3}) {
    const Greys grey = noise_values<float>(checked_band.width * (checked_band.height + 2 * radius));
    Greys expected(checked_band.pixels());
    for (std::size_t i = 0; i < expected.size(); ++i) {
      for (int row = 0; row <= 2 * radius; ++row) {
        expected[i] += grey[i + row * checked_band.width] / static_cast<float>(2 * radius + 1);
      }
    }
    results.check("smear_down", fmt::format("gives the means of radius {} on 21x5 pixels", radius),
                  mismatch(band_from(lab, "smear_down", grey, radius), expected, 1e-3));
  }
}

} // namespace

Lesson events_lesson() {
  return {.name = "events",
          .summary = "Blocking calls, timestamps, several queues and the task graph",
          .experiment = events,
          .exercises = {{"smear", check_smear},
                        {"subtract", check_subtract},
                        {"smear_down", check_smear_down}},
          .needs_images = false};
}

} // namespace texel::learn
