#include "compare/support.hpp"
#include "trace/analysis.hpp"
#include "trace/recorder.hpp"

#include <map>
#include <random>

namespace texel::test {
namespace {

TEST(TaskGraph, GivesWorkSpanAndTheLimitOfAKnownGraph) {
  const trace::Graph graph = {{"a", "decode", "thread 1", false, 0, 4},
                              {"b", "decode", "thread 2", false, 0, 1},
                              {"c", "kernel", "compute queue", true, 1, 7, {1}},
                              {"d", "kernel", "compute queue", true, 7, 11, {0}},
                              {"e", "encode", "thread 1", false, 11, 12, {2, 3}}};
  const trace::Analysis analysis = trace::analyse(graph);
  EXPECT_EQ(analysis.work, 16);
  EXPECT_EQ(analysis.span, 9);
  EXPECT_EQ(analysis.elapsed, 12);
  EXPECT_THAT(analysis.critical_path, ElementsAre(0, 3, 4));
  EXPECT_THAT(to_summary(graph),
              AllOf(HasSubstr("work/span      1.78"), HasSubstr("overlap        1.33"),
                    HasSubstr("kernel, the largest stage on the compute queue (busy 83%")));
  EXPECT_THAT(trace::to_summary({}), HasSubstr("nothing to profile"));
}

TEST(TaskGraph, TheSpanIsTheTimeOfAScheduleThatNeverWaits) {
  std::mt19937 random(7);
  for (int round = 0; round < 100; ++round) {
    trace::Graph graph(1 + random() % 20);
    for (std::size_t i = 0; i < graph.size(); ++i) {
      for (std::size_t earlier = random() % 9; earlier < i; earlier += 1 + random() % 9) {
        graph[i].needs.push_back(earlier);
        graph[i].start = std::max(graph[i].start, graph[graph[i].needs.back()].end);
      }
      graph[i].end = graph[i].start + 1 + static_cast<double>(random() % 9);
    }
    const trace::Analysis analysis = trace::analyse(graph);
    ASSERT_EQ(analysis.span, analysis.elapsed);
    double along_path = 0;
    for (const std::size_t index : analysis.critical_path) {
      along_path += graph[index].duration();
    }
    ASSERT_EQ(along_path, analysis.span);
  }
}

TEST(TaskGraph, PutsADevicesClockOnTheHostsAndLinksItsQueues) {
  std::vector<batch::FileResult> files(1);
  batch::FileResult& file = files[0] = {.times = batch::PhaseTimes(true)};
  file.times.time(batch::Phase::decode, [] {});
  const auto enqueued =
      file.times.spans(batch::Phase::decode).at(0).end + std::chrono::milliseconds(1);
  constexpr std::uint64_t epoch = std::uint64_t{1} << 62;
  file.profile.commands = {{Stage::upload,
                            "upload",
                            "upload",
                            {},
                            0,
                            enqueued,
                            epoch,
                            epoch,
                            epoch + 1'000'000,
                            epoch + 3'000'000},
                           {Stage::kernel,
                            "blur",
                            "compute",
                            {},
                            0,
                            enqueued,
                            epoch,
                            epoch,
                            epoch + 3'000'000,
                            epoch + 8'000'000}};
  const trace::Graph graph = trace::graph_of(files);
  ASSERT_EQ(graph.size(), 3U);
  EXPECT_EQ(graph[1].lane, "upload queue");
  EXPECT_NEAR(graph[1].start - graph[0].end, 2, 1e-3);
  EXPECT_NEAR(graph[2].duration(), 5, 1e-3);
  EXPECT_THAT(graph[1].needs, ElementsAre(0));
  EXPECT_THAT(graph[2].needs, ElementsAre(1));
}

TEST(TaskGraph, CountsAWaitThatThreadsShareOnce) {
  std::vector<batch::FileResult> files(3, {.times = batch::PhaseTimes(true)});
  const auto wait = [&](this const auto& self, std::size_t index) -> void {
    if (index < files.size()) {
      files[index].times.time(batch::Phase::device, [&] { self(index + 1); });
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  };
  wait(0);
  double counted = 0;
  for (const trace::Task& task : trace::graph_of(files)) {
    counted += task.stage == "start-up" ? task.duration() : 0;
  }
  EXPECT_NEAR(counted, files[0].times.milliseconds(batch::Phase::device), 1e-3);
}

TEST(TaskGraph, KeepsNothingWhenOff) {
  batch::PhaseTimes times;
  times.time(batch::Phase::decode, [] {});
  EXPECT_TRUE(times.spans(batch::Phase::decode).empty());
}

/// Checks what a viewer needs, and returns the stages of each file.
std::map<std::string, std::set<std::string>> stages_in_trace(const std::string& path) {
  std::map<std::string, std::set<std::string>> stages;
  std::map<int, std::map<double, double>> slices_by_lane;
  std::map<int, std::vector<double>> arrows;
  std::set<int> named_lanes;
  const nlohmann::json trace = json_in(path);
  for (const nlohmann::json& event : trace["traceEvents"]) {
    if (event["name"] == "thread_name") {
      named_lanes.insert(event["tid"].get<int>());
    } else if (event["ph"] == "X") {
      const double start = event["ts"];
      EXPECT_TRUE(named_lanes.contains(event["tid"]));
      slices_by_lane[event["tid"]][start] = start + event["dur"].get<double>();
      stages[event["args"]["file"]].insert(event["cat"].get<std::string>());
    } else if (event["ph"] != "M") {
      arrows[event["id"]].push_back(event["ts"]);
    }
  }
  for (const auto& [lane, slices] : slices_by_lane) {
    double free_from = 0;
    for (const auto& [start, end] : slices) {
      EXPECT_GE(start, free_from - 1e-4) << "on lane " << lane;
      free_from = end;
    }
  }
  EXPECT_FALSE(arrows.empty());
  for (const auto& [id, ends] : arrows) {
    EXPECT_TRUE(ends.size() == 2 && ends[0] <= ends[1]) << "arrow " << id;
  }
  return stages;
}

using ConvertTrace = WithInputAndCache;

TEST_F(ConvertTrace, HasEveryStageOfEveryFileAndChangesNoPixel) {
  ASSERT_THAT(shell("mkdir in; cp in.png in/a.png; cp in.png 'in/\"b\".png'; cp in.png in/c.png"),
              succeeds());
  const Outcome outcome = shell("texel convert in -o out --blur 1 -j 2 --profile --trace t.json");
  ASSERT_THAT(outcome, succeeds());
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("work/span"), HasSubstr("critical path"), HasSubstr("limited by")));
  const auto stages = stages_in_trace("t.json");
  EXPECT_EQ(stages.size(), 3U);
  EXPECT_THAT(stages.at("in/\"b\".png"),
              testing::IsSupersetOf({"decode", "dispatch", "kernel", "encode", "write"}));
  EXPECT_THAT(shell("texel convert in.png -o - --blur 1 --profile | cmp - out/a.png"),
              exits(0, "work/span"));
}

TEST_F(ConvertTrace, FollowsAStreamedImage) {
  save_image("tall.ppm", compare::generated_image({500, 12000}).view());
  ASSERT_THAT(shell("texel convert tall.ppm -o out.ppm --blur 1 --memory 30M --trace t.json"),
              succeeds());
  EXPECT_THAT(stages_in_trace("t.json").at("tall.ppm"),
              testing::IsSupersetOf({"decode", "kernel", "encode"}));
}

TEST_F(ConvertTrace, NeverReplacesAFileOfTheBatch) {
  write_file("list", "in.png\n");
  for (const std::string path : {"in.png", "out/in.png", "list", "out"}) {
    EXPECT_THAT(shell("texel convert --files-from list -o out --trace " + path),
                exits(2, "would replace"));
  }
  EXPECT_THAT(shell("texel convert in.png -o out --json --trace -"), exits(2, "stdout"));
  EXPECT_THAT(files_below("."), ElementsAre("in.png", "list"));
}

} // namespace
} // namespace texel::test
