// Every variant against the reference. Each program takes about half a second to compile, so
// formats, families, edge modes and filters take turns. With TEXEL_EXHAUSTIVE=1, every variant runs
// every family in every format.

#include "engine/support.hpp"
#include "ops/catalogue.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace texel::test {
namespace {

const bool is_exhaustive = std::getenv("TEXEL_EXHAUSTIVE") != nullptr;

const std::vector<Size> awkward_sizes = {{1, 1},   {2, 2},   {15, 17}, {16, 16}, {17, 15},
                                         {67, 43}, {211, 1}, {2, 131}, {331, 37}};

/// Each shape of image gives a perspective another slant, and so another program.
std::vector<Size> sizes_for(const std::string& operation) {
  return operation.starts_with("--perspective") ? std::vector<Size>{{1, 1}, {15, 15}, {67, 67}}
                                                : awkward_sizes;
}

std::vector<Format> formats_for(std::size_t turn) {
  std::vector<Format> formats = all_formats();
  for (std::size_t i = 0; i < formats.size(); ++i) {
    formats[i].bgr = (i + turn / formats.size()) % 3 == 1;
  }
  return is_exhaustive ? formats : std::vector{formats[turn % formats.size()]};
}

std::string settings_for(std::size_t turn) {
  return " --edge " + std::string(Names<Edge>::names.at(turn % 4)) +
         (turn % 5 == 3 ? " --linear" : "");
}

/// One of each family, and those that measure. A blend's layer takes turns in format too.
std::vector<std::string> one_of_each_family(std::size_t turn) {
  const std::string layer = "19x9/" + std::to_string(turn * 5) + (turn % 3 == 0 ? "/bgr" : "");
  return {"--rotate 90",
          "--resize 43x170%",
          "--sharpen 1.2",
          "--erode 3",
          "--convolve 1,2,0;4,9,-1;0,3,1",
          (turn % 2 == 0 ? "--rotate 30" : "--perspective 9%,0%,95%,11%,104%,90%,-7%,100%") +
              std::string(" --background #4080c0"),
          turn % 3 == 0 ? "--clahe 3,3" : "--lut " + test_cube(turn % 3 == 1 ? 0 : 3, 4),
          "--equalize",
          "--trim 10",
          "--mask " + layer,
          "--overlay " + layer + " --opacity 0.8 --margin 3 --gravity " +
              std::string(Names<Gravity>::names.at(turn % 9))};
}

class EveryVariant : public ::testing::TestWithParam<std::size_t> {};

// A variant keeps to one format, so that its families share the programs that convert it. Variants
// twelve apart have the same format and divide the families, so each family meets all twelve.
TEST_P(EveryVariant, MatchesTheReferenceInEveryFamily) {
  const Variant variant = all_variants().at(GetParam());
  std::size_t turn = GetParam();
  for (const std::string& operation : one_of_each_family(GetParam())) {
    turn += 7;
    if (!is_exhaustive && (turn + GetParam() / 12) % 2 == 1) {
      continue;
    }
    for (Format format : formats_for(GetParam())) {
      if (operation == "--equalize" && variant.layout == Layout::image_half) {
        format.depth = Depth::u8; // Half floats merge deeper levels, which is another histogram.
      }
      expect_exact(operation + settings_for(turn + turn / 12), format, variant,
                   sizes_for(operation));
    }
  }
}
INSTANTIATE_TEST_SUITE_P(, EveryVariant, ::testing::Range<std::size_t>(0, all_variants().size()));

TEST(EveryStripKernel, ShrinksEightBitsExactlyByAnyRatio) {
  const Variant strips{Layout::buffer, Sampling::manual, Schedule::strip};
  for (const std::string_view filter : Names<Filter>::names) {
    for (const int rows : {1, 2, 3, 7, 13, 90, 640, 1999}) {
      expect_exact(fmt::format("--resize 9x{}! --filter {}", rows, filter), {}, strips,
                   {{19, 2000}});
    }
  }
  if (device_offers(strips)) {
    EXPECT_THAT(
        samples_of(run("--resize 9x2! --filter box", flat({19, 2000}, {}, {1, 1, 1, 1})).view()),
        ::testing::Each(255));
  }
}

TEST(EveryStripKernel, ResamplesEightBitsInWholeNumbersWithinALevel) {
  const Variant strips{Layout::buffer, Sampling::manual, Schedule::strip};
  std::mt19937 random(17);
  const auto side = [&random](int most) { return static_cast<int>(random() % most) + 1; };
  for (int turn = 0; turn < 120; ++turn) {
    const Size from{side(turn % 10 == 0 ? 1500 : 70), side(40)};
    const Size to{from.width / 2 + side(2 * from.width), from.height / 2 + side(5 * from.height)};
    const std::string_view filter = Names<Filter>::names.at(random() % Names<Filter>::names.size());
    const Format format{turn % 2 == 0 ? 3 : 1};
    const std::string text = fmt::format("--resize {}! --filter {}", to_string(to), filter);
    expect_exact(text, format, strips, {from});
    EXPECT_THAT(samples_of(run(text, flat(from, format, {1, 1, 1, 1})).view()),
                ::testing::Each(255))
        << text;
  }
}

TEST(EveryStripKernel, BlursEightBitsInWholeNumbersWithinALevel) {
  const Variant strips{Layout::buffer, Sampling::manual, Schedule::strip};
  std::mt19937 random(17);
  const auto side = [&random](int most) { return static_cast<int>(random() % most) + 1; };
  for (int turn = 0; turn < 60; ++turn) {
    const double sigma = side(53) / 10.0;
    const double largest_amount = std::min(31.9 / (std::ceil(3 * sigma) + 1), 20.0);
    const std::string text = turn % 3 == 0 ? fmt::format("--blur {} --edge mirror", sigma)
                                           : fmt::format("--sharpen {},{}", sigma, largest_amount);
    const Format format{turn % 2 == 0 ? 3 : 1};
    expect_exact(text, format, strips, {{side(turn % 5 == 0 ? 1500 : 70), side(40)}});
    const double tone = side(255) / 255.0;
    const Image even = flat({9, 5}, format, {tone, tone, tone, 1});
    EXPECT_TRUE(identical(run(text, even).view(), even.view())) << text;
  }
}

TEST(EveryStripKernel, HasNoSeamBetweenItsTiles) {
  const Variant strips{Layout::buffer, Sampling::manual, Schedule::strip};
  for (const char* text :
       {"--resize 99%", "--resize 3x70%", "--resize 70x300%", "--sharpen 2", "--box 14", "--box 30",
        "--erode 5", "--median 2", "--sobel", "--rotate 90", "--flip h",
        "--affine 1,0.1,0,0.004,1,-9", "--overlay 8200x30/1", "--trim 3", "--clahe 2",
        "--adaptive-threshold 15,10", "--perspective 9%,2,90%,0,90%,80%,9%,79%"}) {
    expect_exact(text, {}, strips, {{8300, 37}, {70, 1100}});
  }
  for (const char* text : {"--pad 16500x20", "--pad 16500x20 --gamma 2.2", "--saturation 2"}) {
    expect_exact(text, {}, strips, {{16500, 17}, {16483, 20}, {21, 20}});
  }
  expect_exact("--equalize", {1}, strips, {{16500, 5}, {4170, 5}, {63, 3}, {65, 3}});
  expect_exact("--median 8", {1}, strips, {{1100, 9}, {5, 600}});
}

TEST(EveryStripKernel, LooksUpEachChannelInItsOwnTable) {
  const Variant strips{Layout::buffer, Sampling::manual, Schedule::strip};
  for (const Format format : {Format{2}, Format{3, Depth::u8, true}, Format{4}}) {
    expect_exact("--equalize", format, strips, {{15, 9}, {22, 9}, {64, 9}, {333, 9}});
  }
  expect_exact("--gamma 2.2", {4}, strips, {{17, 3}, {333, 3}});
}

TEST(EveryStripKernel, WritesEachPixelOfARowOfAnyLengthAndNothingBesideIt) {
  for (const Format format : {Format{1}, Format{3}, Format{3, Depth::u16}}) {
    for (int width = 1; width < 150; ++width) {
      const Image source = noise({width + 3, 4}, format, width);
      const Rect part{1, 0, width, 4};
      Image result = Image::copy_of(source.view());
      engine().run(Pipeline().invert(), source.view().region(part), result.view().region(part));
      const reference::Picture before(source.view());
      const reference::Picture inverted = reference::evaluate(Pipeline().invert(), source.view());
      const Image expected = drawn(source.shape().size, format, [&](int x, int y) {
        return (x >= 1 && x <= width ? inverted : before).at(x, y);
      });
      ASSERT_TRUE(identical(result.view(), expected.view())) << width << " " << to_string(format);
    }
  }
}

TEST(EveryStripKernel, LooksUpAnImageThatOutgrowsTheCache) {
  const Image source = noise({4001, 2800}, {});
  const Image result = engine().run(Pipeline().invert(), source.view());
  EXPECT_TRUE(std::ranges::equal(samples_of(source.view()), samples_of(result.view()), {},
                                 std::bit_not<std::uint8_t>()));
}

TEST(EveryStripKernel, SumsABoxExactlyUpToWhereItChangesMethod) {
  const Variant strips{Layout::buffer, Sampling::manual, Schedule::strip};
  for (const char* text : {"--box 7", "--box 8", "--box 27", "--box 28"}) {
    for (const Depth depth : {Depth::u8, Depth::u16}) {
      expect_exact(text, {3, depth}, strips, {{131, 70}});
    }
  }
}

TEST(EveryStripKernel, ReachesFarBeyondANarrowImage) {
  const Variant strips{Layout::buffer, Sampling::manual, Schedule::strip};
  for (const std::string_view edge : Names<Edge>::names) {
    expect_exact("--blur 25 --edge " + std::string(edge), {}, strips, {{1, 9}, {7, 9}, {23, 9}});
  }
}

std::vector<std::string> every_operation() {
  std::vector<std::string> operations = {
      "--median 2",
      "--median 4",
      "--median 9",
      "--box 1",
      "--box 30",
      "--blur 7",
      "--zoom 0.6",
      "--convolve laplacian",
      "--convolve 1,2,3,4,5,6,7",
      "--affine 0.4,0.1,2,-0.1,0.7,3",
      "--pad 40x30 --background #ff000080",
      "--overlay 40x30/5 --overlay-width 37% --invert",
      "--overlay 9x9/0 --overlay-width 500 --gravity southwest --margin -5%",
      "--cover 20x20 --gravity east",
      "--pad 50x50 --gravity south",
      "--crop 9x9 --gravity center",
      "--crop 30x12 --gravity auto",
      "--cover 40x20 --no-enlarge",
      "--threshold otsu",
      "--adaptive-threshold 40,-3",
      "--lut " + test_cube(7, 0),
      "--perspective -30%,-10%,120%,5%,150%,140%,0%,90% --filter bicubic"};
  for (const Entry& entry : catalogue()) {
    if (entry.name != "kernel") {
      operations.push_back("--" + std::string(entry.name) + " " + example_of(entry));
    }
  }
  for (const std::string_view filter : Names<Filter>::names) {
    operations.push_back("--resize 230x37% --filter " + std::string(filter));
    operations.push_back("--rotate -71 --filter " + std::string(filter));
  }
  return operations;
}

class EveryOperation : public ::testing::TestWithParam<std::size_t> {};

TEST_P(EveryOperation, MatchesTheReferenceOnImagesAndOnBuffers) {
  const std::array<Variant, 2> variants = {
      Variant{Layout::buffer, Sampling::manual, Schedule::strip},
      {Layout::image, Sampling::manual, GetParam() % 2 == 0 ? Schedule::pixel : Schedule::tile}};
  std::size_t turn = GetParam() * 5;
  for (const Variant& variant : variants) {
    for (const Format format : formats_for(++turn)) {
      expect_exact(every_operation().at(GetParam()) + settings_for(turn + turn / 12), format,
                   variant, sizes_for(every_operation().at(GetParam())));
    }
  }
}
INSTANTIATE_TEST_SUITE_P(, EveryOperation,
                         ::testing::Range<std::size_t>(0, every_operation().size()));

TEST(EveryCurve, IsUndoneAsTheReferenceDoes) {
  const Image source = noise({37, 23}, {3, Depth::u16});
  for (const TransferCurve curve :
       {TransferCurve::gamma(1), TransferCurve::gamma(1.8), TransferCurve{TransferCurve::Law::pq},
        TransferCurve{TransferCurve::Law::hlg}}) {
    const Pipeline pipeline = Pipeline().linear().curve(curve).blur(1);
    for (const Schedule schedule : {Schedule::pixel, Schedule::automatic}) {
      const Image result = engine().run(pipeline, source.view(), {{.schedule = schedule}});
      EXPECT_LE(
          reference::largest_error(reference::evaluate(pipeline, source.view()), result.view()),
          reference::error_bound(Depth::u16, {}));
    }
  }
}

} // namespace
} // namespace texel::test
