// The library's files. The Python tests check more of it against Pillow.

#include "scratch_folder.hpp"

#include <texel/io.hpp>

#include <fmt/core.h>

#include <random>
#include <ranges>

namespace texel::test {
namespace {

using ::testing::ElementsAre;

Image random_image(Shape shape, unsigned seed = 1) {
  Image image({shape.size, {shape.format.channels}});
  std::mt19937 random(seed);
  std::ranges::generate(std::span(image.view().data, image.shape().bytes()),
                        [&] { return static_cast<std::byte>(random()); });
  return default_engine().run(Pipeline().to_depth(shape.format.depth), image.view());
}

double gap(View first, View second) {
  return default_engine().difference(first, second).largest_error;
}

class Files : public InScratchFolder {
protected:
  static std::vector<std::filesystem::path> saved_files(int count) {
    std::vector<std::filesystem::path> paths;
    for (int i = 0; i < count; ++i) {
      save(paths.emplace_back(fmt::format("in/{:02}.png", i)), random_image({{20 + i, 30}}, i));
    }
    return paths;
  }

  const Engine& engine_ = default_engine();
};

TEST_F(Files, ComeBackAsTheyWereSaved) {
  for (const auto& [name, format] : {std::pair{"a.png", Format{2, Depth::u16}},
                                     {"b.tif", {4, Depth::f32}},
                                     {"c.webp", {3}},
                                     {"d.PGM", {1}}}) {
    const Image image = random_image({{33, 17}, format});
    save(name, image, {.lossless = true});
    EXPECT_EQ(gap(load(engine_, name).view(), image.view()), 0) << name;
  }
}

TEST_F(Files, InMemoryAreTheSame) {
  const Image image = random_image({{40, 24}});
  save("a.jpg", image, {.quality = 70});
  const std::vector<std::uint8_t> bytes = encode("jpg", image.view(), {.quality = 70});
  EXPECT_EQ(std::string(bytes.begin(), bytes.end()), file_text("a.jpg"));
  const Pipeline half = Pipeline().resize("50%");
  EXPECT_EQ(gap(decode(engine_, std::as_bytes(std::span(bytes)), half).view(),
                engine_.run(half, load(engine_, "a.jpg").view()).view()),
            0);
}

TEST_F(Files, HoldRedFirstAndTheirOwnKindOfLight) {
  const std::array<std::uint8_t, 3> blue_first = {255, 118, 0};
  save("a.exr", {blue_first.data(), {{1, 1}, {.bgr = true}}});
  const Image linear = load(engine_, "a.exr", {}, {.keep_colours = true});
  EXPECT_NEAR(reinterpret_cast<const float*>(linear.view().data)[1], 0.18, 0.002);
  const Image back = load(engine_, "a.exr", {}, {.depth = Depth::u8});
  EXPECT_THAT(std::span(back.view().data, 3),
              ElementsAre(std::byte{0}, std::byte{118}, std::byte{255}));
}

TEST_F(Files, AreReplacedOnlyWhenThatIsAskedFor) {
  const Image image = random_image({{9, 9}});
  write_file("a.png", "precious");
  EXPECT_THAT([&] { save("a.png", image); }, throws_naming<Error>("a.png", "overwrite"));
  EXPECT_THROW(save("a.png", image, {.quality = 101, .overwrite = true}), UsageError);
  EXPECT_EQ(file_text("a.png"), "precious");
  EXPECT_THAT([&] { load(engine_, "a.png"); }, throws_naming<Error>("a.png: "));
  save("a.png", image, {.overwrite = true});
  EXPECT_THAT([&] { load(engine_, "a.png", {}, {.max_pixels = 80}); },
              throws_naming<Error>("limit"));
}

TEST_F(Files, LoadInABatchAsTheyDoAlone) {
  const auto paths = saved_files(7);
  const Pipeline pipeline = Pipeline().trim(0).cover({11, 9});
  const ImageStack stack = load_batch(engine_, paths, pipeline);
  ASSERT_EQ(stack.count, paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    EXPECT_EQ(gap(stack[i], load(engine_, paths[i], pipeline).view()), 0) << i;
  }
  EXPECT_THAT([&] { load_batch(engine_, paths); }, throws_naming<Error>("in/0", "one shape"));
}

TEST_F(Files, ConvertReportsEachOutputAndGoesOnAfterAFailure) {
  saved_files(2);
  write_file("in/02.png", "\x89PNG\r\n\x1a\n");
  const std::array<std::filesystem::path, 1> folder = {"in"};
  const Image logo = random_image({{4, 4}});
  const auto outcomes =
      convert(engine_, folder, "out", "--widths 8 --format png", Pipeline().overlay(logo.view()));
  EXPECT_THAT(outcomes | std::views::transform(&Outcome::status) | std::ranges::to<std::vector>(),
              ElementsAre("ok", "ok", "failed"));
  EXPECT_THAT(files_below("out"), ElementsAre("00-8w.png", "01-8w.png"));
  EXPECT_THAT([&] { convert(engine_, folder, "out", "--mpi"); },
              throws_naming<UsageError>("--mpi"));
}

TEST_F(Files, ACancelledBatchStartsNoOtherFile) {
  const auto paths = saved_files(5);
  EXPECT_THROW(convert(engine_, paths, "out", "-j 1", {},
                       [](std::size_t done, std::size_t total) { return done < total - 3; }),
               Cancelled);
  EXPECT_EQ(files_below("out").size(), 2U);
}

} // namespace
} // namespace texel::test
