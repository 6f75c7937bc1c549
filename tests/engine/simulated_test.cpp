// Small cases of every kernel. ctest runs them under Oclgrind, which reports any access out of
// bounds and any race.

#include "engine/support.hpp"

namespace texel::test {
namespace {

class SmallCases : public ::testing::TestWithParam<Variant> {};

TEST_P(SmallCases, MatchTheReference) {
  std::size_t turn = static_cast<std::size_t>(GetParam().layout);
  for (const std::string text :
       {"--resize 60%", "--resize 150% --filter bilinear", "--sharpen 0.6", "--dilate 2",
        "--box 12", "--median 1", "--sobel", "--rotate 20", "--rotate 90", "--flip h",
        "--pad 21x21", "--normalize", "--overlay 19x3/5", "--mask 3x3/2", "--trim 9"}) {
    ++turn;
    expect_exact(text + " --edge " + std::string(Names<Edge>::names.at(turn % 4)),
                 all_formats().at(turn * 5 % 12), GetParam(), {{1, 1}, {35, 7}});
  }
  expect_exact("--box 28", {1}, GetParam(), {{3, 2}});
  expect_exact("--dilate 40", {}, GetParam(), {{8, 6}});
  expect_exact("--equalize", {3}, GetParam(), {{19, 3}});
  expect_exact("--clahe 2,2", {3}, GetParam(), {{1, 1}, {19, 3}});
  expect_exact("--threshold otsu", {1}, GetParam(), {{19, 3}});
  expect_exact("--auto-levels 5", {3}, GetParam(), {{19, 3}});
  expect_exact("--adaptive-threshold 28,1", {1}, GetParam(), {{3, 2}});
  expect_exact("--crop 9x2 --gravity auto", {2}, GetParam(), {{19, 3}});
  expect_exact("--lut " + test_cube(2, 3), {3}, GetParam(), {{19, 3}});
  expect_exact("--perspective 0,1,39,-1,30,9,4,7", {3}, GetParam(), {{40, 8}});
  expect_exact("--median 8", {1}, GetParam(), {{3, 2}});
  expect_exact("--affine 1.5,0.1,-9,0,1.5,-3", {3}, GetParam(), {{40, 8}});
}

INSTANTIATE_TEST_SUITE_P(
    , SmallCases,
    ::testing::Values(Variant{Layout::buffer, Sampling::manual, Schedule::strip},
                      Variant{Layout::planar, Sampling::manual, Schedule::strip},
                      Variant{Layout::buffer, Sampling::manual, Schedule::tile, {8, 4}},
                      Variant{Layout::image, Sampling::sampler, Schedule::pixel}));

} // namespace
} // namespace texel::test
