#include "engine/support.hpp"
#include "ops/effect.hpp"

namespace texel::test {
namespace {

Effect effect_on_grey(std::string_view text) {
  return effect_of(Pipeline::parse(text), {{40, 30}, {1}});
}

TEST(Effect, TellsHowFarTheResultDeparts) {
  for (const auto& [text, change] :
       {std::pair{"--resize '99x99>' --gray --flatten", Change::none},
        {"--flip h --rotate 180 --flip v", Change::none},
        {"--resize 50% --sharpen 1", Change::scaled},
        {"--filter nearest --resize 50% --resize 200%", Change::scaled},
        {"--filter nearest --resize 30x40!", Change::scaled},
        {"--resize 20 --rotate 90", Change::turned},
        {"--cover 9x9", Change::cropped},
        {"--zoom 2", Change::cropped},
        {"--pad 40x40", Change::filtered},
        {"--blur 1", Change::filtered},
        {"--rotate 3", Change::filtered}}) {
    EXPECT_EQ(effect_on_grey(text).placement.change, change) << text;
  }
}

TEST(Effect, KnowsWhatMakesNoNewLevels) {
  EXPECT_TRUE(effect_on_grey("--median 1 --invert --pad 40x40 --crop 9x9").keeps_levels);
  EXPECT_FALSE(effect_on_grey("--pad 40x40 --background gray").keeps_levels);
  EXPECT_FALSE(effect_on_grey("--resize 50%").keeps_levels);
}

TEST(Effect, ItsPlacementRedoesAnyChainOfCropsAndTurns) {
  std::mt19937 random(11);
  const Image source = noise({40, 30}, {1});
  for (int round = 0; round < 64; ++round) {
    const auto below = [&](int most) { return static_cast<int>(random() % most); };
    const Pipeline chain =
        Pipeline().orient(1 + round % 8).crop({below(9), below(9), 20, 17}).orient(1 + round / 8);
    const Image expected = engine().run(chain, source.view());
    const Placement placement = effect_of(chain, source.shape()).placement;
    const Window shown = placement.window(expected.shape().size);
    const Size size{static_cast<int>(shown.width), static_cast<int>(shown.height)};
    const Image actual = engine().run(
        Pipeline().resample(shown, size).orient(placement.orientation()), source.view());
    ASSERT_TRUE(identical(actual.view(), expected.view())) << round;
  }
}

} // namespace
} // namespace texel::test
