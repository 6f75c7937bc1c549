#include "compare/baseline.hpp"
#include "compare/experiment.hpp"
#include "compare/support.hpp"

#include <random>

namespace texel::test {
namespace {

using compare::Checker;

TEST(Checker, FindsOneWrongSampleAnywhereAndShowsIt) {
  const Image source = compare::generated_image({130, 90});
  const Pipeline pipeline = Pipeline().blur(1);
  const Checker checker(shared_engine(), pipeline, source.view());
  const Image right = reference::to_image(reference::evaluate(pipeline, source.view()));
  EXPECT_TRUE(checker.check(buffer_pixel, right.view()).correct);
  std::mt19937 random(5);
  for (int i = 0; i < 10; ++i) {
    const int x = i == 0 ? 129 : static_cast<int>(random() % 130);
    const int y = i == 0 ? 89 : static_cast<int>(random() % 90);
    Image result = Image::copy_of(right.view());
    result.view().row(y)[3 * x + i % 3] ^= std::byte{2};
    const compare::Accuracy accuracy = checker.check(buffer_pixel, result.view());
    EXPECT_FALSE(accuracy.correct);
    EXPECT_NEAR(accuracy.max_error, 2, 0.5);
    const compare::Detail detail = checker.detail(result.view(), accuracy);
    const std::byte* shown = detail.errors.view().row(y - detail.area.y) + 3 * (x - detail.area.x);
    EXPECT_EQ(*shown, std::byte{255});
  }
}

TEST(Checker, AllowsAChainItsRoundingButNotAFault) {
  const Image source = compare::generated_image({60, 40});
  const Pipeline pipeline = Pipeline::parse("--blur 1 --edge mirror --convolve -9,19,-9");
  const Checker checker(shared_engine(), pipeline, source.view());
  const Image result = shared_engine().run(pipeline, source.view(), {buffer_pixel});
  EXPECT_GT(checker.max_error(result.view()), 5); // The mask magnifies the blur's rounding.
  EXPECT_TRUE(checker.check(buffer_pixel, result.view()).correct);
  EXPECT_LE(checker.check(buffer_pixel, result.view()).max_error, 1);
  EXPECT_FALSE(checker.check(buffer_pixel, source.view()).correct);
}

TEST(Baseline, OpenCvComputesTheSameWhereItIsSaidTo) {
  const Image source = compare::generated_image({64, 48});
  const auto baselines_of = [&source](const char* text) {
    const Pipeline pipeline = Pipeline::parse(text);
    return compare::measure_baselines(pipeline, source.view(),
                                      Checker(shared_engine(), pipeline, source.view()), {1, 1});
  };
  const std::initializer_list<std::pair<const char*, double>> bounds = {
      {"--resize 150% --filter bilinear", 1},
      {"--resize 25% --filter box", 1},
      {"--blur 2", 2},                      // It has 8-bit weights.
      {"--rotate 10 --background #c84", 8}, // It rounds positions to 1/32 of a pixel.
      {"--box 2 --edge mirror", 1},
      {"--erode 1 --edge zero", 0},
      {"--dilate 2 --median 1", 0},
      {"--convolve '1,0,0;0,0,3;0,0,0'", 1},
      {"--rotate 90 --flip h", 0},
      {"--rotate -90 --flip v", 0},
      {"--rotate 180 --gray", 1}};
  for (const auto& [text, bound] : bounds) {
    const std::vector<compare::Baseline> baselines = baselines_of(text);
    ASSERT_FALSE(baselines.empty()) << text;
    EXPECT_TRUE(baselines.front().same_maths) << text;
    EXPECT_LE(baselines.back().max_error, bound) << text;
  }
  EXPECT_FALSE(baselines_of("--resize 25%").at(0).same_maths);
  EXPECT_FALSE(baselines_of("--blur 1 --linear").at(0).same_maths);
  EXPECT_TRUE(baselines_of("--blur 1 --equalize").empty());
}

TEST(Experiment, SkipsWhatADeviceCannotRunAndTimesStagedTransfers) {
  Device device = find_device();
  device.has_images = false;
  device.shares_host_memory = false;
  device.local_memory_bytes = 1024;
  const compare::Experiment experiment{.subjects = {{"blur", Pipeline().blur(1)}},
                                       .sizes = {{40, 30}},
                                       .matrix = {{Layout::image, Layout::buffer},
                                                  {Sampling::manual},
                                                  {Schedule::pixel, Schedule::tile}},
                                       .repeats = {1, 1}};
  const compare::DeviceResults results =
      run_experiment(Engine(device), experiment, [](const auto&) {});
  const compare::Measurement& measured = results.studies.at(0).main();
  ASSERT_EQ(measured.rows.size(), 1U);
  EXPECT_EQ(measured.rows[0].variant, buffer_pixel);
  EXPECT_GT(measured.rows[0].timing.upload.median, 0);
  const auto because = [](const char* text) {
    return testing::Field(&compare::Skipped::reason, HasSubstr(text));
  };
  EXPECT_THAT(measured.skipped, ElementsAre(because("no image objects"),
                                            because("no image objects"), because("local memory")));
  EXPECT_EQ(results.wrong_count(), 0);
}

TEST(Experiment, ABriefOneListsWhatItLeavesOut) {
  const compare::Experiment experiment{.subjects = {{"blur", Pipeline().blur(1)}},
                                       .sizes = {{40, 30}},
                                       .matrix = {{Layout::image_half, Layout::buffer},
                                                  {Sampling::manual},
                                                  {Schedule::pixel},
                                                  {},
                                                  true},
                                       .repeats = {1, 1}};
  const compare::DeviceResults results =
      run_experiment(shared_engine(), experiment, [](const auto&) {});
  const compare::Measurement& measured = results.studies.at(0).main();
  EXPECT_THAT(measured.rows, ElementsAre(testing::Field(&compare::Row::variant, buffer_pixel)));
  EXPECT_THAT(measured.skipped,
              ElementsAre(testing::Field(&compare::Skipped::reason, HasSubstr("--layout all"))));
}

} // namespace
} // namespace texel::test
