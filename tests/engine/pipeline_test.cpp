// Parsing, geometry and planning, none of which needs a device.

#include "engine/support.hpp"
#include "ops/catalogue.hpp"
#include "plan/memory.hpp"
#include "plan/submission.hpp"

namespace texel::test {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::string size_after(std::string_view pipeline, Size source) {
  return to_string(Pipeline::parse(pipeline).result_shape({source, {}}).size);
}

TEST(Geometry, TheSideAskedForIsExactAndTheOtherRoundsHalfUp) {
  EXPECT_EQ(size_after("--resize 100", {1024, 683}), "100x67");
  EXPECT_EQ(size_after("--resize x480", {5920, 6736}), "422x480");
  EXPECT_EQ(size_after("--resize 100x100", {1000, 1}), "100x1");
  EXPECT_EQ(size_after("--resize 2x", {4, 5}), "2x3");
}

TEST(Geometry, TakesEveryForm) {
  const std::vector<std::pair<std::string, std::string>> forms = {
      {"800x600", "800x400"},      {"800X600", "800x400"},   {"800x600!", "800x600"},
      {"800x600^", "1200x600"},    {"50%", "500x250"},       {"200x50%", "2000x250"},
      {"200%x50%", "2000x250"},    {"12.5%", "125x63"},      {"20000@", "200x100"},
      {"2000x2000>", "1000x500"},  {"400x400>", "400x200"},  {"400x400<", "1000x500"},
      {"2000x2000<", "2000x1000"}, {"400x400^>", "800x400"}, {"400x400>^", "800x400"},
      {"800!", "800x500"}};
  for (const auto& [geometry, expected] : forms) {
    EXPECT_EQ(size_after("--resize " + geometry, {1000, 500}), expected) << geometry;
  }
  EXPECT_EQ(size_after("--crop 300x300+900-100", {1000, 500}), "100x200");
  EXPECT_EQ(size_after("--rotate -270", {1000, 500}), "500x1000");
  EXPECT_EQ(size_after("--rotate 30", {100, 50}), "112x94");
}

TEST(Geometry, FittingNeverPassesTheBoxAndCoveringAlwaysFillsIt) {
  std::mt19937 random(7);
  const auto side = [&random] { return static_cast<int>(random() % 3000) + 1; };
  for (int i = 0; i < 2000; ++i) {
    const Shape source{{side(), side()}, {}};
    const Size box{side(), side()};
    const Size inside = Pipeline().resize(to_string(box)).result_shape(source).size;
    const Size around = Pipeline().resize(to_string(box) + "^").result_shape(source).size;
    ASSERT_TRUE(inside.width <= box.width && inside.height <= box.height);
    ASSERT_TRUE(around.width >= box.width && around.height >= box.height);
    ASSERT_TRUE(inside.width == box.width || inside.height == box.height);
    ASSERT_EQ(Pipeline().cover(box).result_shape(source).size, box);
    ASSERT_EQ(Pipeline().pad(box).result_shape(source).size, box);
  }
}

TEST(Parsing, ABadValueShowsARightOne) {
  for (const char* text : {"--blur -1",
                           "--blur nan",
                           "--blur inf",
                           "--blur 1,5",
                           "--blur",
                           "--blur 301",
                           "--resize 0x0",
                           "--resize x",
                           "--resize 10x10x10",
                           "--resize 10.5",
                           "--resize 1e99",
                           "--resize 10x10+5+5",
                           "--convolve '1,2;3,4'",
                           "--convolve '1,2,3;4,5;6,7,8'",
                           "--median 51",
                           "--box 1.5",
                           "--zoom 0",
                           "--zoom 2@1",
                           "--flip x",
                           "--affine 1,2,3",
                           "--affine 1,2,0,2,4,0",
                           "--crop 10",
                           "--crop 5x5+1",
                           "--gamma 0",
                           "--threshold 256",
                           "--kernel missing.cl",
                           "--overlay a.png",
                           "--trim 256",
                           "--opacity 50",
                           "--margin 3px",
                           "--overlay-width 0",
                           "--gravity up",
                           "--background blurple",
                           "--background '#12345'"}) {
    EXPECT_THAT([&] { Pipeline::parse(text); },
                ThrowsMessage<UsageError>(HasSubstr("for example: --")))
        << text;
  }
  EXPECT_THAT([] { Pipeline::parse("--filter sharp"); },
              ThrowsMessage<UsageError>(HasSubstr("lanczos3")));
  EXPECT_THAT([] { Pipeline::parse("--blurr 1"); },
              ThrowsMessage<UsageError>(HasSubstr("--blurr")));
}

TEST(Parsing, TakesValuesAsPeopleTypeThem) {
  EXPECT_EQ(Pipeline::parse("--SHARPEN=' 1.0, +2 ' --Edge MIRROR"),
            Pipeline().sharpen(1, 2).edge(Edge::mirror));
  for (const std::string corner : {"north-east", "NorthEast", "' North-East'"}) {
    EXPECT_EQ(Pipeline::parse("--gravity " + corner).settings().gravity, Gravity::north_east);
  }
  EXPECT_EQ(Pipeline::parse("--gravity Center").settings().gravity, Gravity::centre);
  EXPECT_EQ(Pipeline::parse("--opacity 25%").settings().opacity, 0.25);
  EXPECT_EQ(Pipeline::parse("--grey"), Pipeline().gray());
  for (const char* orange :
       {"#f80", "#FF8800", "ff8800", "255, 136, 0", "rgb(255,136,0)", "#ff8800ff"}) {
    EXPECT_EQ(Colour::parse(orange), (Colour{1, 136 / 255.0, 0, 1})) << orange;
  }
}

TEST(Parsing, TheBuilderAndTheTextAgree) {
  const Pipeline built = Pipeline()
                             .edge(Edge::zero)
                             .resize(Size{64, 48})
                             .zoom(2, 5, 6)
                             .crop({-1, 2, 30, 20})
                             .convolve({{1, 2, 1}})
                             .flip(Flip::vertical)
                             .sharpen(1.5, 2);
  EXPECT_EQ(to_string(built), "--edge zero --resize '64x48!' --zoom 2@5,6 --crop 30x20-1+2 "
                              "--convolve 1,2,1 --flip v --sharpen 1.5,2");
  EXPECT_EQ(Pipeline::parse(to_string(built)), built);
}

TEST(Parsing, AnyPipelineReadsBackFromItsText) {
  std::mt19937 random(12);
  const auto share = [&random] { return random() / 0x1p32; };
  const auto any_piece = [&] {
    Pipeline piece;
    for (int count = random() % 5; count > 0; --count) {
      const Entry& entry = catalogue()[random() % catalogue().size()];
      entry.name == "kernel" ? piece.zoom(1 + share(), share(), 1e-7)
                             : piece.add(entry.name, example_of(entry), test_layer);
      const std::array<std::function<void()>, 12> settings = {
          [&] { piece.filter(Filter(random() % 6)); },
          [&] { piece.edge(Edge(random() % 4)); },
          [&] { piece.linear(random() % 2 == 0); },
          [&] { piece.background(Colour{share(), 1, 0.2, share()}); },
          [&] { piece.curve(TransferCurve::gamma(1 + share())); },
          [&] { piece.gravity(Gravity(random() % 10)); },
          [&] { piece.no_enlarge(random() % 2 == 0); },
          [&] {
            piece.define(random() % 2 == 0 ? "A" : "b", fmt::format("'{}' + 1", random() % 2));
          },
          [&] { piece.add("kernel-input", "3x2/1", test_layer); },
          [&] { piece.opacity(share()); },
          [&] { piece.margin({share(), random() % 2 == 0}); },
          [&] { piece.overlay_width(Length{1 + share(), random() % 2 == 0}); }};
      settings.at(random() % settings.size())();
    }
    return piece;
  };
  for (int round = 0; round < 300; ++round) {
    const Pipeline pipeline = any_piece().then(any_piece()).then(Pipeline().crop_to({3, 2}));
    ASSERT_TRUE(parse(to_string(pipeline)) == pipeline) << to_string(pipeline);
  }
  EXPECT_EQ(to_string(Pipeline().linear().blur(1).linear(false).box(1)),
            "--linear --blur 1 --no-linear --box 1");
  EXPECT_EQ(catalogue().size(), std::variant_size_v<Action>);
}

TEST(Parsing, TheBuilderChecksItsValues) {
  EXPECT_THAT([] { Pipeline().blur(NAN); }, ThrowsMessage<UsageError>(HasSubstr("SIGMA")));
  EXPECT_THROW(Pipeline().resize(Size{0, 4}), UsageError);
  EXPECT_THROW(Pipeline().cover({4, -1}), UsageError);
  EXPECT_THROW(Pipeline().crop({0, 0, 0, 4}), UsageError);
  EXPECT_THROW(Pipeline().convolve({}), UsageError);
  EXPECT_THROW(Pipeline().affine({}), UsageError);
  EXPECT_THROW(Pipeline().opacity(2), UsageError);
  EXPECT_THROW(Pipeline().overlay({}), Error);
}

TEST(Parsing, ASettingReachesBackOnlyTheFirstTime) {
  const Pipeline pipeline =
      Pipeline::parse("--resize 9 --filter box --resize 8 --filter nearest --resize 7");
  EXPECT_EQ(Operation::all_of(pipeline)[0].settings.filter, Filter::box);
  EXPECT_EQ(Operation::all_of(pipeline)[1].settings.filter, Filter::box);
  EXPECT_EQ(Operation::all_of(pipeline)[2].settings.filter, Filter::nearest);
}

TEST(Parsing, EachOperationTakenAloneKeepsItsSettings) {
  const auto singles =
      Pipeline::parse("--filter box --resize 9 --filter nearest --resize 7").one_by_one();
  ASSERT_EQ(singles.size(), 2U);
  EXPECT_EQ(to_string(singles[0]), "--filter box --resize 9");
  EXPECT_EQ(to_string(singles[1]), "--filter nearest --resize 7");
  EXPECT_EQ(to_string(Pipeline(singles[1].settings()).resize("5")), "--filter nearest --resize 5");
}

TEST(Planning, RefusesWhatCannotBeMade) {
  EXPECT_THAT([] { size_after("--crop 5x5+20+0", {20, 20}); },
              ThrowsMessage<Error>(HasSubstr("outside the 20x20")));
  EXPECT_THAT([] { size_after("--resize 1e9%", {20, 20}); },
              ThrowsMessage<Error>(HasSubstr("limit")));
  EXPECT_EQ(most_pixels(Pipeline::parse("--resize 1000% --resize 1%"), {{100, 100}, {}}), 1000000);
}

Device imagined_gpu() {
  return {.name = "gpu",
          .is_gpu = true,
          .compute_units = 40,
          .largest_work_group = 1024,
          .largest_work_group_sides = {1024, 1024},
          .local_memory_bytes = 32768};
}

std::vector<std::string> launches_of(std::string_view text, const Device& device,
                                     Variant variant = {}) {
  const Shape shape{{640, 480}, {}};
  std::vector<std::string> launches;
  for (const Launch& launch :
       plan_chain(plan_passes(Pipeline::parse(text), shape), shape, {device, variant}).launches) {
    launches.push_back(launch.label + " " + to_string(launch.variant));
  }
  return launches;
}

TEST(Planning, AGpuTakesLocalMemoryWhereItPaysAndFits) {
  EXPECT_THAT(launches_of("--blur 2 --invert --gray --flip h --median 40 --affine 0.1,0,0,0,0.1,0",
                          imagined_gpu()),
              ::testing::ElementsAre("blur+invert+gray buffer/manual/tile",
                                     "flip buffer/manual/tile", "median buffer/manual/tile",
                                     "affine buffer/manual/pixel"));
}

TEST(Planning, ANamedVariantIsRefusedWithTheReason) {
  const auto refusal = [](std::string_view text, Variant variant, const char* reason) {
    Device device = imagined_gpu();
    device.has_images = variant.layout != Layout::image_half;
    EXPECT_THAT([&] { launches_of(text, device, variant); },
                ThrowsMessage<UnsupportedError>(HasSubstr(reason)));
  };
  refusal("--blur 1", {.layout = Layout::image_half}, "no image objects");
  refusal("--blur 1", {Layout::planar, Sampling::sampler}, "only image objects");
  refusal("--blur 1", {Layout::image, Sampling::manual, Schedule::strip}, "pointers");
  refusal("--blur 1", {.schedule = Schedule::strip}, "for CPUs");
  refusal("--affine 0.1,0,0,0,0.1,0", {.schedule = Schedule::tile}, "local memory");
  refusal("--blur 1", {.schedule = Schedule::pixel, .work_group = {64, 64}}, "work-groups");
}

TEST(Planning, KnowsTheMemoryBetweenItsPassesWithoutADevice) {
  const Shape shape{{640, 480}, {}};
  for (const char* text :
       {"--invert", "--blur 1 --flip h", "--flip h --flip v --sobel --blur 1 --flip h",
        "--resize 200% --gray --sobel --resize 50% --sobel"}) {
    const Pipeline pipeline = Pipeline::parse(text);
    const Submission submission = plan_chain(plan_passes(pipeline, shape), shape, {imagined_gpu()});
    std::size_t bytes = 0;
    for (const Surface& surface : submission.surfaces) {
      bytes += surface.bytes();
    }
    EXPECT_EQ(shape.bytes() + Engine::run_bytes(pipeline, shape) +
                  pipeline.result_shape(shape).bytes(),
              bytes)
        << text;
  }
}

TEST(Planning, AHugeImageStreamsInLittleMemory) {
  const Shape huge{{32000, 30000}, {}};
  for (const char* text :
       {"--blur 3", "--resize 1280", "--crop 100x100+9000+20000 --flip h", "--overlay 400x300/1"}) {
    EXPECT_LT(Engine::stream_bytes(parse(text), huge), 64U << 20) << text;
  }
  for (const char* text : {"--flip v", "--rotate 90", "--equalize", "--blur 1 --edge repeat"}) {
    EXPECT_GT(Engine::stream_bytes(Pipeline::parse(text), huge), huge.bytes()) << text;
  }
}

} // namespace
} // namespace texel::test
