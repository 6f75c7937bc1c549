#include "batch/route.hpp"
#include "scratch_folder.hpp"

#include <texel/engine.hpp>

#include <random>

namespace texel::test {
namespace {

using batch::Route;

TEST(Route, ShrinkingBeforeTurningChangesNothing) {
  const Engine engine;
  std::mt19937 random(5);
  const auto between = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  for (int round = 0; round < 64; ++round) {
    Image source({{between(40, 70), between(40, 70)}, {.channels = 1}});
    std::generate_n(source.view().data, source.shape().bytes(),
                    [&] { return static_cast<std::byte>(random()); });
    const Frame frame{source.shape(), 1 + round % 8};
    const Window window{between(0, 19) / 2.0, between(0, 19) / 2.0, 30, 28.5};
    const Pipeline asked = Pipeline().resample(window, {between(1, 25), between(1, 25)});

    const Image expected =
        engine.run(Pipeline().orient(frame.orientation).then(asked), source.view());
    const Image actual =
        engine.run(Route(asked, frame, {FileFormat::png}, {}).pipeline(), source.view());
    ASSERT_EQ(actual.shape(), expected.shape());
    ASSERT_LE(engine.difference(actual.view(), expected.view()).largest_error, 1) << round;
  }
}

} // namespace
} // namespace texel::test
