// Made-up timings, so that the answers for devices that are not here are tested too.

#include "compare/conclusions.hpp"
#include "compare/formats.hpp"
#include "compare/support.hpp"

#include <random>

namespace texel::test {
namespace {

using compare::Row;

compare::DeviceResults gpu_results(const std::vector<std::vector<Row>>& operations) {
  compare::DeviceResults results{{.name = "gpu", .is_gpu = true, .has_images = true}};
  for (const std::vector<Row>& rows : operations) {
    const std::string name = "op" + std::to_string(results.studies.size());
    results.studies.push_back({name, "--blur 1", {ranked(rows)}});
  }
  return results;
}

std::string finding_on(const std::string& topic, const std::vector<Row>& rows) {
  const compare::DeviceResults results = gpu_results({rows});
  for (const compare::Finding& finding : conclude(results).findings) {
    if (finding.topic == topic) {
      return finding.text;
    }
  }
  return "none";
}

Row wrong_row(Variant variant, double kernel_ms) {
  Row row = timed_row(variant, kernel_ms);
  row.accuracy.correct = false;
  return row;
}

TEST(Ranking, FollowsTheTimesAndLeavesOutWrongRows) {
  std::mt19937 random(4);
  for (int round = 0; round < 200; ++round) {
    std::vector<Row> rows(1 + random() % 8);
    std::generate(rows.begin(), rows.end(), [&] {
      const double time = 100 + static_cast<double>(random() % 20);
      return random() % 4 == 0 ? wrong_row({}, time) : timed_row({}, time);
    });
    compare::rank_rows(rows);
    for (const Row& row : rows) {
      ASSERT_EQ(row.rank > 0, row.accuracy.correct);
      for (const Row& other : rows) {
        if (row.rank > 0 && other.rank >= row.rank && &other != &row) {
          ASSERT_TRUE(other.rank == row.rank
                          ? row.tied && judge(row.timing.device, other.timing.device) ==
                                            compare::Result::tie
                          : row.timing.device.median < other.timing.device.median);
        }
      }
    }
  }
}

std::string verdict_of(const compare::DeviceResults& results) {
  const compare::Conclusions conclusions = conclude(results);
  std::string text = conclusions.headline;
  for (const compare::Finding& line : conclusions.verdict) {
    text += "\n" + line.sentence();
  }
  return text;
}

std::vector<Row> duel(double image_ms, double buffer_ms, double spread_ms = 0) {
  std::vector<Row> rows = {timed_row(image_pixel, image_ms), timed_row(rgba_pixel, buffer_ms)};
  for (Row& row : rows) {
    row.timing.kernel.spread = row.timing.device.spread = spread_ms;
  }
  return rows;
}

TEST(Verdict, LeadsWithTheSameArithmeticAndLabelsTheStrips) {
  compare::DeviceResults results = gpu_results(
      {{timed_row(image_pixel, 1, 2), timed_row(rgba_pixel, 4, 2), timed_row(buffer_strip, 0.1)}});
  EXPECT_THAT(
      verdict_of(results),
      AllOf(
          testing::StartsWith(
              "Use image objects on this device.\n"
              "Same arithmetic and bytes per pixel: by the kernel alone, the image is 4.0 times as "
              "fast. With transfers, the image is 2.0 times as fast.\n"
              "Fastest of each kind, by any method: with transfers, the buffer is 30 times as "
              "fast. "
              "Here the buffer runs as strips"),
          testing::EndsWith("nothing beats buffer/manual/strip.")));
  results.device.is_cpu = true;
  EXPECT_THAT(verdict_of(results), HasSubstr("emulates image objects in software"));
}

TEST(Verdict, NamesASideOnlyIfItWinsMostPairsAndLosesNone) {
  const auto answer = [](const std::vector<std::vector<Row>>& operations) {
    return conclude(gpu_results(operations)).answer;
  };
  const std::vector<Row> image = duel(1, 3);
  const std::vector<Row> buffer = duel(2, 1);
  const std::vector<Row> tie = duel(1, 1.01);
  const std::vector<Row> noise = duel(0.068, 2.19, 3);
  EXPECT_EQ(answer({tie, tie, tie, tie, tie}), "tie");
  EXPECT_EQ(answer({image, tie, tie, tie, tie}), "tie");
  EXPECT_EQ(answer({image, image, image, tie, noise}), "image");
  EXPECT_EQ(answer({buffer}), "buffer");
  EXPECT_EQ(answer({image, image, image, buffer}), "depends");
  EXPECT_EQ(answer({image, tie}), "depends");
  EXPECT_EQ(answer({noise}), "too noisy");
  EXPECT_EQ(answer({image, noise, noise, tie, tie}), "too noisy");
  EXPECT_THAT(verdict_of(gpu_results({image, buffer, tie, noise})),
              HasSubstr("the image is 3.0 times as fast in 1 of 4 pairs (op0); the buffer is 2.0 "
                        "times as fast in 1 (op1); 1 is a tie; 1 is too noisy to tell"));
  EXPECT_THAT(to_text(compare::Comparison{"", "", {gpu_results({noise})}}),
              AllOf(HasSubstr("?1  image"), HasSubstr("Too noisy to tell"), Not(HasSubstr("=1"))));
}

TEST(Verdict, GoesByTheKernelUnlessTransfersReverseIt) {
  EXPECT_THAT(
      verdict_of(gpu_results({{timed_row(image_pixel, 0.2, 50), timed_row(rgba_pixel, 0.1, 50)}})),
      AllOf(HasSubstr("Use buffers"), HasSubstr("With transfers, they tie.")));
  EXPECT_THAT(
      verdict_of(gpu_results({{timed_row(image_pixel, 1, 9), timed_row(rgba_pixel, 2, 1)}})),
      HasSubstr("depends on whether transfers count"));
}

TEST(Verdict, SaysSoWhenNoPairHasTheSameBytes) {
  EXPECT_THAT(verdict_of(gpu_results({{timed_row(image_pixel, 1), timed_row(buffer_pixel, 2)}})),
              HasSubstr("whose arithmetic or bytes per pixel differ"));
}

TEST(Page, OpensWithTheAnswerAndDrawsWhatItsLabelsSay) {
  Row image = timed_row(image_pixel, 10, 10);
  image.timing.upload.median = 70; // The medians of the parts need not add up to the total's.
  image.timing.kernel.bounds = {1, 100};
  compare::DeviceResults results = gpu_results({{image, timed_row(rgba_pixel, 1, 39)}});
  results.studies[0].measurements[0].baselines = {{"blur", false, 1, {4}}};
  const std::string page = to_page(compare::Comparison{"", "", {results}});
  const std::string first_chart = page.substr(0, page.find("</figure>"));
  EXPECT_THAT(first_chart, AllOf(HasSubstr("log scale"), HasSubstr("image 10.0 ms"),
                                 HasSubstr(R"(cx="50.00%")"), HasSubstr(R"(cx="0.00%")")));
  EXPECT_THAT(page, AllOf(HasSubstr(R"(x="25.00%" width="25.00%")"), HasSubstr(">20.0 ms<"),
                          HasSubstr("4.00 ms, not the same maths"), HasSubstr("<dt>pixel</dt>"),
                          Not(HasSubstr("<dt>strip</dt>"))));
}

TEST(Verdict, OwesNothingToAWrongVariant) {
  const auto results = gpu_results(
      {{wrong_row(image_sampler, 0.1), timed_row(image_pixel, 2), timed_row(buffer_pixel, 1)}});
  EXPECT_EQ(conclude(results).headline, "Use buffers on this device.");
  EXPECT_THAT(conclude(results).warnings, ElementsAre(HasSubstr("1 variant gave wrong pixels")));
  EXPECT_EQ(finding_on("sampler-vs-manual-edges", results.studies[0].main().rows), "none");
}

TEST(Findings, PairOnlyEqualBytesAndArithmetic) {
  std::vector<Row> rows = {timed_row(image_pixel, 6), timed_row(image_sampler, 1),
                           timed_row(buffer_pixel, 1)};
  EXPECT_EQ(finding_on("image-vs-buffer", rows), "none"); // Packed RGB has three bytes, not four.
  rows.push_back(timed_row(rgba_pixel, 2));
  EXPECT_EQ(finding_on("image-vs-buffer", rows), "the buffer is 3.0 times as fast.");
}

TEST(Findings, AnswerEachQuestionFromItsOwnPair) {
  const auto stored_as = [](Layout layout) {
    return Variant{layout, Sampling::manual, Schedule::pixel, {32, 8}};
  };
  Row sampled = timed_row(image_sampler, 5, 9);
  sampled.sampler_interpolates = true;
  sampled.accuracy.max_error = 1.5;
  const std::vector<Row> rows = {sampled,
                                 timed_row(image_pixel, 10),
                                 timed_row(rgba_pixel, 10),
                                 timed_row(stored_as(Layout::buffer_float4), 30),
                                 timed_row(buffer_pixel, 40),
                                 timed_row(stored_as(Layout::planar), 10),
                                 timed_row(buffer_tile, 8)};
  EXPECT_EQ(finding_on("sampler-vs-manual", rows),
            "the sampler is 2.0 times as fast. Its largest error is 1.50 levels, against 0.00.");
  EXPECT_EQ(finding_on("float4-vs-integer", rows), "integer storage is 3.0 times as fast.");
  EXPECT_EQ(finding_on("planar-vs-interleaved", rows), "planar is 4.0 times as fast.");
  EXPECT_EQ(finding_on("local-memory-vs-none", rows), "the tile is 5.0 times as fast.");
  EXPECT_THAT(finding_on("kernel-vs-transfers", rows), HasSubstr("changes the winner of op0"));
}

TEST(Formats, ListEveryDeviceAndFlagItsClock) {
  Row doubtful = timed_row(buffer_pixel, 0); // As from a coarse timer.
  doubtful.timing.clocks_disagree = true;
  compare::Comparison comparison{
      "texel compare", "", {gpu_results({{timed_row(image_pixel, 1)}}), gpu_results({{doubtful}})}};
  comparison.devices[1].device.name = "=other\x1b";
  const auto json = nlohmann::json::parse(to_json(comparison));
  EXPECT_EQ(json["device"]["name"], "gpu");
  EXPECT_EQ(json["rows"][1]["device"], json["devices"][1]["name"]);
  EXPECT_EQ(json["rows"][1]["clocks_disagree"], true);
  EXPECT_THAT(to_csv(comparison), HasSubstr(",'=other\\x1b,"));
  EXPECT_THAT(to_text(comparison),
              AllOf(HasSubstr("clock?"), HasSubstr("=other\\x1b"), Not(HasSubstr("inf"))));
}

} // namespace
} // namespace texel::test
