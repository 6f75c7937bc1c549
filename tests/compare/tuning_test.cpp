#include "compare/support.hpp"
#include "compare/tune.hpp"
#include "compute/tuning_cache.hpp"
#include "plan/submission.hpp"

#include <random>

namespace texel::test {
namespace {

const Device made_up_gpu{.name = "gpu",
                         .is_gpu = true,
                         .largest_work_group = 256,
                         .largest_work_group_sides = {256, 256},
                         .local_memory_bytes = 32768,
                         .has_images = true};
constexpr Variant image_tile{Layout::image, Sampling::manual, Schedule::tile, {64, 4}};
constexpr Variant untuned{Layout::buffer, Sampling::manual, Schedule::tile, {32, 4}};

/// The variant of each kernel in the submission.
std::vector<Variant> planned(const char* text, const Tuning& tuning, Variant asked = {},
                             const Device& device = made_up_gpu, Format format = {}) {
  const Shape source{{100, 100}, format};
  std::vector<Variant> variants;
  for (const Launch& launch : plan_chain(plan_passes(Pipeline::parse(text), source), source,
                                         {.device = device, .variant = asked, .tuning = &tuning})
                                  .launches) {
    if (launch.stage == Stage::kernel) {
      variants.push_back(launch.variant);
    }
  }
  return variants;
}

TEST(TunedPlan, TakesTheChoiceForThatWorkAndFormatOnly) {
  const Tuning tuning = {{"stencil 8-bit RGB", image_tile}, {"shrink 8-bit RGB", image_pixel}};
  EXPECT_THAT(planned("--sobel --invert", tuning), ElementsAre(image_tile));
  EXPECT_THAT(planned("--sobel", tuning, {}, made_up_gpu, {.bgr = true}), ElementsAre(image_tile));
  EXPECT_THAT(planned("--resize 50% --sobel", tuning),
              ElementsAre(image_pixel, image_pixel, image_tile));
  EXPECT_EQ(planned("--resize 200%", tuning), planned("--resize 200%", {}));
  EXPECT_EQ(planned("--sobel --flip h", tuning), planned("--sobel --flip h", {}));
  EXPECT_THAT(planned("--sobel", tuning, {}, made_up_gpu, {.channels = 1}), ElementsAre(untuned));
}

TEST(TunedPlan, GivesWayToExactnessAndToTheDevice) {
  Variant halves = image_pixel;
  halves.layout = Layout::image_half;
  EXPECT_THAT(planned("--sobel", {{"stencil 8-bit RGB", halves}}), ElementsAre(halves));
  EXPECT_THAT(
      planned("--sobel", {{"stencil 16-bit RGB", halves}}, {}, made_up_gpu, {3, Depth::u16}),
      ElementsAre(untuned));
  EXPECT_THAT(planned("--sobel", {{"stencil 8-bit RGB", image_sampler}}), ElementsAre(untuned));

  const Tuning tuning = {{"stencil 8-bit RGB", image_tile}};
  EXPECT_EQ(planned("--bilateral 20,9", tuning),
            planned("--bilateral 20,9", {})); // Its tile is too large.
  Device without_images = made_up_gpu;
  without_images.has_images = false;
  EXPECT_THAT(planned("--sobel", tuning, {}, without_images), ElementsAre(untuned));
}

TEST(TunedPlan, NeverOverridesOrBreaksWhatWasNamed) {
  std::mt19937 random(6);
  const auto any_variant = [&random](unsigned first) {
    return Variant{Layout(first + random() % (8 - first)), Sampling(first + random() % (3 - first)),
                   Schedule(first + random() % (4 - first)),
                   Size{1 << random() % 10, 1 << random() % 3}};
  };
  int checked = 0;
  for (int round = 0; round < 400; ++round) {
    const Tuning tuning = {{"stencil 8-bit RGB", any_variant(1)},
                           {"warp 8-bit RGB", any_variant(1)}};
    Variant asked = any_variant(0);
    asked.layout = random() % 2 == 0 ? asked.layout : Layout::automatic;
    asked.schedule = random() % 2 == 0 ? asked.schedule : Schedule::automatic;
    asked.work_group = random() % 4 == 0 ? asked.work_group : Size{};
    const char* text = round % 2 == 0 ? "--sobel" : "--sobel --rotate 5";
    try {
      planned(text, {}, asked);
    } catch (const UnsupportedError&) {
      continue;
    }
    for (const Variant& ran : planned(text, tuning, asked)) {
      ASSERT_TRUE(asked.layout == Layout::automatic || ran.layout == asked.layout);
      ASSERT_TRUE(asked.schedule == Schedule::automatic || ran.schedule == asked.schedule);
      ASSERT_TRUE(asked.work_group == Size{} || ran.work_group == asked.work_group);
      ASSERT_EQ(ran.sampling == Sampling::sampler, asked.sampling == Sampling::sampler);
      ++checked;
    }
  }
  EXPECT_GT(checked, 100);
}

TEST(Tune, PicksTheFastestExactVariantUnlessItOnlyTies) {
  const Pass pass = plan_passes(Pipeline().sobel(), {{8, 8}, {}}).front();
  const auto best_of = [&pass](const std::vector<compare::Row>& rows) {
    return compare::best_exact_variant(ranked(rows), pass, buffer_pixel);
  };
  const compare::Row holder = timed_row(buffer_pixel, 2, 100);
  EXPECT_EQ(best_of({holder, timed_row(image_sampler, 1, 10), timed_row(image_pixel, 1, 50)}),
            image_pixel);
  EXPECT_EQ(best_of({holder, timed_row(image_pixel, 1, 100)}), buffer_pixel);
  EXPECT_EQ(best_of({holder, timed_row(buffer_tile, 1, 101)}), buffer_tile);
  EXPECT_EQ(best_of({timed_row(image_sampler, 1)}), std::nullopt);
}

using TuningCache = WithInputAndCache;

TEST_F(TuningCache, AddsToWhatIsThereAndIgnoresAStaleOrDamagedFile) {
  EXPECT_TRUE(load_tuning(made_up_gpu).empty());
  compare::save_tuning(made_up_gpu, {{"a", image_tile}, {"b", image_tile}});
  const std::string path = compare::save_tuning(made_up_gpu, {{"b", buffer_strip}});
  EXPECT_EQ(load_tuning(made_up_gpu), (Tuning{{"a", image_tile}, {"b", buffer_strip}}));

  Device updated = made_up_gpu;
  updated.driver = "newer";
  EXPECT_TRUE(load_tuning(updated).empty());
  const std::string whole = file_text(path);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    for (const std::string& damaged : {whole.substr(0, at), changed}) {
      write_file(path, damaged);
      ASSERT_TRUE(load_tuning(made_up_gpu).empty()) << damaged;
    }
  }
}

TEST_F(TuningCache, SteersTheLibraryAndTheProgram) {
  Device device = find_device();
  compare::save_tuning(device, {{"symmetric 8-bit RGB", image_pixel}});
  const Image source = compare::generated_image({70, 50});
  const auto layout_on = [&source](const Device& limits) {
    Profile profile;
    Engine(limits).run(Pipeline().blur(1), source.view(), {.profile = &profile});
    return profile.commands.at(profile.commands.size() - 2).variant.layout;
  };
  EXPECT_EQ(layout_on(device), Layout::image);
  device.largest_image = {64, 64};
  EXPECT_EQ(layout_on(device), Layout::buffer);
  EXPECT_THAT(shell("texel convert in.png -o out.png --blur 1 --trace -").out,
              HasSubstr("image/manual/pixel"));
}

TEST_F(TuningCache, IsFilledByCompare) {
  const std::string command =
      "texel compare in.png --blur 1 --layout buffer --schedule auto --repeats 1";
  ASSERT_THAT(shell(command), succeeds());
  EXPECT_FALSE(std::filesystem::exists(tuning_path(find_device())));
  ASSERT_THAT(shell(command + " --tune"), exits(0, tuning_path(find_device())));
  EXPECT_THAT(load_tuning(find_device()), ElementsAre(testing::Key("symmetric 8-bit RGB")));
}

} // namespace
} // namespace texel::test
