// What a user's function is offered besides `at`.

#include "engine/support.hpp"
#include "plan/build_log.hpp"

namespace texel::test {
namespace {

constexpr Variant by_sampler{Layout::image, Sampling::sampler, Schedule::pixel};
constexpr Variant tiled_by_hand{Layout::buffer, Sampling::manual, Schedule::tile};

class UsersFunction : public InScratchFolder {
protected:
  static Pipeline returning(const std::string& expression, const std::string& settings = "") {
    write_file("my.cl", "float4 pixel(PIXEL) {\n  return " + expression + ";\n}\n");
    return parse("--kernel my.cl " + settings);
  }

  void expect_like(const Pipeline& own, const std::string& built_in, const Variant& variant) const {
    const Image result = engine().run(own, source_.view(), {variant});
    EXPECT_LE(reference::largest_error(reference::evaluate(parse(built_in), source_.view()),
                                       result.view()),
              reference::error_bound(Depth::u8, variant))
        << to_string(own) << " as " << to_string(variant);
  }

  Image source_ = noise({41, 23}, {});
};

TEST_F(UsersFunction, SamplesBetweenPixelsByHandOrWithTheSampler) {
  const std::string shifted = "sample(convert_float2(position) + (float2)(0.75f, 0.0f))";
  for (const auto& [variant, edge] :
       {std::pair{plain_variant, "clamp"}, {by_sampler, "repeat"}, {tiled_by_hand, "mirror"}}) {
    expect_like(returning(shifted, fmt::format("--edge {} --define RADIUS=1", edge)),
                fmt::format("--edge {} --convolve 0,3,1;0,3,1;0,0,0", edge), variant);
  }
  EXPECT_THAT(engine().program_sources(returning(shifted), source_.shape(), by_sampler),
              ::testing::Contains(::testing::HasSubstr("SAMPLER_INTERPOLATES 1")));
}

TEST_F(UsersFunction, TakesMacrosTypedBeforeOrAfterIt) {
  expect_like(returning("at(0, 0) * WHITE * B", "--define WHITE=0.5f --define B"),
              "--brightness 0.5", {});
  const auto macros = [](const Pipeline& pipeline) { return pipeline.settings().macros; };
  const auto both = parse("--define A=1 --blur 1 --define A=2 --define B=3 --blur 1").one_by_one();
  EXPECT_EQ(macros(both[0]), macros(Pipeline().define("A").define("B", "3")));
  EXPECT_EQ(macros(both[1]), macros(Pipeline().define("A", "2").define("B", "3")));
  EXPECT_THROW(Pipeline().define("1A"), UsageError);
  EXPECT_THROW(Pipeline().define("A", "1\n#error"), UsageError);
}

TEST_F(UsersFunction, ReadsASecondImageWholeOrInSections) {
  Device small = engine().device();
  small.largest_allocation_bytes = 1000;
  const Engine cramped(small);
  const Image second = noise(source_.shape().size, {3, Depth::u8, true}, 5);
  const Pipeline pipeline =
      returning("other(1, -1)", "--edge mirror --define RADIUS=1").kernel_input(second.view());
  const Pipeline shift = parse("--convolve 0,0,1;0,0,0;0,0,0 --edge mirror");
  reference::Picture expected = reference::evaluate(shift, second.view());
  expected.shape.format.bgr = false;
  EXPECT_EQ(reference::largest_error(expected, cramped.run(pipeline, source_.view()).view()), 0);
  EXPECT_EQ(reference::largest_error(expected,
                                     engine().run(pipeline, source_.view(), {by_sampler}).view()),
            0);
}

TEST_F(UsersFunction, DoesNotCompileWithAnOffsetThatItWouldNotGet) {
  const auto building = [this](const std::string& expression) {
    return [this, pipeline = returning(expression, "--define RADIUS=1")] {
      engine().prepare(pipeline, source_.shape());
    };
  };
  EXPECT_THAT(building("at(0.5f * position.x, 0)"),
              throws_naming<UsageError>("my.cl:2", "must be an integer"));
  EXPECT_THAT(building("at(0, -RADIUS - 1)"),
              throws_naming<UsageError>("my.cl:2", "beyond RADIUS"));
}

TEST(BuildLog, NamesTheFileWhereTheCompilerCountsThroughTheProgram) {
  const std::string program = "#define A\n#line 1 \"my.cl\"\n\n\nbad\n#line 7 \"your.cl\"\nworse\n";
  EXPECT_EQ(readable_log("<kernel>:5:36: x\n<kernel>:7:1: y\n<kernel>:1:9: z\n", program),
            "my.cl:3:36: x\nyour.cl:7:1: y\n<kernel>:1:9: z");
  EXPECT_EQ(readable_log("my.cl:5:1: x", program), "my.cl:5:1: x");
}

} // namespace
} // namespace texel::test
