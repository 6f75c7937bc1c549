#include "compare/support.hpp"
#include "reference/reference.hpp"

namespace texel::test {
namespace {

class UsersKernel : public WithInputAndCache {
protected:
  static Pipeline kernel_of(const std::string& text, Edge edge = Edge::clamp) {
    write_file("my.cl", text);
    return Pipeline().edge(edge).kernel("my.cl");
  }

  Image source_ = compare::generated_image({70, 50});
};

TEST_F(UsersKernel, GivesTheReferencesPixelsThoughItTakesOurNames) {
  const Pipeline pipeline = kernel_of(R"(
    #define RADIUS 2
    #define WHITE 0.25f
    #define WINDOW 3
    typedef float4 colour;
    colour filter(colour source) { return source * WHITE; }
    colour run(colour table) { return table * WINDOW; }
    float4 pixel(PIXEL) {
      const int place = 2, parameters = -1, centre_at = 0, tile_width = 1;
      const colour source = at(place, parameters);
      return filter(source + run(at(centre_at, tile_width)));
    })",
                                      Edge::mirror);
  const reference::Picture exact = reference::evaluate(
      Pipeline::parse("--edge mirror --convolve '0,0,0,0,1;0,0,0,0,0;0,0,3,0,0'"), source_.view());
  for (const Variant& variant : {buffer_pixel, buffer_tile, image_sampler}) {
    const Image result = shared_engine().run(pipeline, source_.view(), {variant});
    EXPECT_LE(reference::largest_error(exact, result.view()), 1) << to_string(variant);
  }
}

TEST_F(UsersKernel, MayReadAnywhereWithoutARadius) {
  const Pipeline mirror =
      kernel_of("float4 pixel(PIXEL) { return at(size.x - 1 - 2 * position.x, 0); }");
  const Image flipped =
      reference::to_image(reference::evaluate(Pipeline().flip(Flip::horizontal), source_.view()));
  EXPECT_TRUE(same_pixels(shared_engine().run(mirror, source_.view()), flipped));
  EXPECT_THAT([&] { shared_engine().run(mirror, source_.view(), {buffer_tile}); },
              throws_naming<UnsupportedError>("#define RADIUS"));
}

TEST_F(UsersKernel, SeesItsPlaceInTheWholeImageWhenThatIsTiled) {
  const Pipeline pipeline = kernel_of(
      "#define RADIUS 1\n"
      "float4 pixel(PIXEL) { return at(1, 1) * (position.x + position.y) / (size.x + size.y); }");
  Device small = find_device();
  small.largest_allocation_bytes = 2000;
  EXPECT_TRUE(same_pixels(Engine(small).run(pipeline, source_.view()),
                          shared_engine().run(pipeline, source_.view())));
}

TEST_F(UsersKernel, SeesRedFirstInABgrImage) {
  View bgr = source_.view();
  bgr.shape.format.bgr = true;
  const Image result = shared_engine().run(
      kernel_of("float4 pixel(PIXEL) { return (float4)(at(0, 0).x, 0, 0, 1); }"), bgr);
  EXPECT_EQ(result.view().data[0], std::byte{0});
  EXPECT_EQ(result.view().data[2], bgr.data[2]);
}

TEST_F(UsersKernel, ACompileErrorNamesItsLineAndStopsEverything) {
  write_file("my \"1\".cl", "// One.\nfloat4 pixel(PIXEL) {\n  return nothing;\n}\n");
  for (const std::string command :
       {"convert in.png -o out/", "compare --sizes 8x8 --json r.json"}) {
    EXPECT_THAT(shell("texel " + command + " --blur 1 --kernel 'my \"1\".cl'"),
                exits(2, "my '1'.cl:3:", "nothing"));
  }
  write_file("other.cl", "float4 other(PIXEL) { return 0; }");
  EXPECT_THAT(shell("texel convert in.png -o out/ --kernel other.cl"),
              exits(2, "other.cl", "float4 pixel(PIXEL)"));
  EXPECT_EQ(files_below(".").size(), 3U);
}

TEST_F(UsersKernel, CompareChecksThatLayoutsAgree) {
  const std::string command =
      "texel compare in.png --kernel my.cl --layout image,buffer --sampling manual "
      "--schedule pixel --repeats 1 --work-groups 32x8";
  write_file("my.cl", "float4 pixel(PIXEL) { return fabs(at(1, 0) - at(0, 0)) * at(0, 0).w; }");
  EXPECT_THAT(shell(command), succeeds());
  write_file("my.cl", "float4 pixel(PIXEL) { return get_local_size(0) / 32.0f; }");
  const Outcome outcome = shell(command + ",8x8");
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("WRONG  image/manual/pixel 8x8"), HasSubstr("2 variants gave")));
}

TEST_F(UsersKernel, CompareSweepsItsDefinesAndRacesTheSampler) {
  write_file("my.cl", "float4 pixel(PIXEL) {\n"
                      "  return mix(sample(convert_float2(position) * SCALE), other(0, 0), 0.1f);\n"
                      "}");
  const Outcome outcome = shell("texel compare in.png --kernel my.cl --kernel-input in.png "
                                "-D SCALE=0.3f,0.7f --layout image --repeats 1 --json r.json");
  ASSERT_THAT(outcome, succeeds());
  EXPECT_THAT(outcome.out, HasSubstr("Sampler against manual interpolation"));
  const nlohmann::json rows = json_in("r.json")["rows"];
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(rows[0]["defines"]["SCALE"], "0.3f");
  EXPECT_EQ(rows[3]["arguments"], "--define SCALE=0.7f --kernel-input in.png --kernel my.cl");
}

} // namespace
} // namespace texel::test
