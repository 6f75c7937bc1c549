// The large medians that sort each tile once.

#include "engine/support.hpp"

namespace texel::test {
namespace {

constexpr Variant in_strips{Layout::buffer, Sampling::manual, Schedule::strip};
constexpr Variant in_tiles{Layout::buffer, Sampling::manual, Schedule::tile};

/// Noise, a flat area, stripes that flip the median from row to row, and a faint slope, side by
/// side. Floats are of both signs.
Image patchwork(Size size, Format format) {
  std::mt19937 random(size.width + size.height);
  const double lowest = format.depth == Depth::f32 ? -1 : 0;
  return drawn(size, format, [&](int x, int y) {
    const auto sample = [&] {
      const std::array kinds = {random() / 0x1p32, 0.25, y % 2 * 1.0, 0.5 + (x + y) / 65535.0};
      return lowest + (1 - lowest) * kinds.at((x / 19 + y / 23) % kinds.size());
    };
    return reference::Pixel{sample(), sample(), sample(), sample()};
  });
}

void expect_ranked(const std::string& text, Format format, const Variant& variant,
                   const std::vector<Size>& sizes, const Engine& runner = engine()) {
  if (!device_offers(variant)) {
    return;
  }
  const Pipeline pipeline = Pipeline::parse(text);
  for (const Size size : sizes) {
    SCOPED_TRACE(text + " on " + to_string(size) + " " + to_string(format) + " as " +
                 to_string(variant));
    const Image source = patchwork(size, format);
    EXPECT_THAT(runner.program_sources(pipeline, source.shape(), variant),
                ::testing::Contains(::testing::HasSubstr("kernels/ranks/median.cl")));
    EXPECT_TRUE(
        identical(runner.run(pipeline, source.view(), {variant}).view(),
                  reference::to_image(reference::evaluate(pipeline, source.view())).view()));
  }
}

TEST(EveryLargeMedian, IsExactAcrossTilesAndAtEveryRadius) {
  for (const Variant& variant : {in_strips, in_tiles}) {
    for (const Format format : {Format{3, Depth::u16}, Format{1, Depth::f32}}) {
      expect_ranked("--median 6 --edge mirror", format, variant, {{1, 1}, {2, 3}, {133, 85}});
      expect_ranked("--median 21 --edge mirror", format, variant, {{73, 71}});
      expect_ranked("--median 50 --edge mirror", format, variant, {{201, 2}, {3, 201}});
    }
  }
}

TEST(EveryLargeMedian, TakesAnyWorkGroup) {
  for (const Size group : {Size{1, 1}, Size{7, 3}, Size{32, 16}}) {
    if (group.pixels() <= std::int64_t(engine().device().largest_work_group)) {
      expect_ranked("--median 4 --edge zero", {2},
                    {Layout::buffer, Sampling::manual, Schedule::tile, group}, {{55, 57}});
    }
  }
}

TEST(EveryLargeMedian, TakesOtherLayoutsAndAFusedStep) {
  const std::string text = "--median 7 --edge repeat --invert";
  expect_ranked(text, {4, Depth::u16}, {Layout::planar, Sampling::manual, Schedule::strip},
                {{83, 47}});
  expect_ranked(text, {4}, {Layout::image, Sampling::sampler, Schedule::tile}, {{83, 47}});
}

TEST(EveryLargeMedian, IsTheSameInParts) {
  Device device = engine().device();
  device.largest_allocation_bytes = 40000;
  const Engine cramped(device);
  for (const Variant& variant : {in_strips, in_tiles}) {
    expect_ranked("--median 6 --edge mirror", {1, Depth::f32}, variant, {{131, 97}}, cramped);
  }
}

TEST(SmallCasesOfLargeMedians, MatchTheReference) {
  const Variant in_small_groups{Layout::buffer, Sampling::manual, Schedule::tile, {8, 4}};
  expect_ranked("--median 6", {2, Depth::f32}, in_strips, {{5, 3}});
  expect_ranked("--median 4", {2, Depth::f32}, in_small_groups, {{67, 3}});
}

} // namespace
} // namespace texel::test
