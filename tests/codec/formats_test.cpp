#include "codec/support.hpp"

#include <unistd.h>

#include <fstream>

namespace texel::codec_test {
namespace {

TEST(Formats, NamesAndExtensionsIgnoreCase) {
  EXPECT_EQ(format_of_extension("a/X.JPG"), FileFormat::jpeg);
  EXPECT_EQ(format_of_extension("x.jpeg"), FileFormat::jpeg);
  EXPECT_EQ(format_of_extension("x.txt"), std::nullopt);
  EXPECT_EQ(format_of_extension("png"), std::nullopt);
  EXPECT_EQ(parse_file_format("TIF"), FileFormat::tiff);
  EXPECT_THROW(parse_file_format("doc"), UsageError);
  for (const FileFormat format : all_values<FileFormat>()) {
    EXPECT_EQ(parse_file_format(extension_of(format)), format);
    EXPECT_EQ(parse_file_format(name_of(format)), format);
  }
}

TEST(Formats, StorableFormatKeepsWhatItCan) {
  EXPECT_EQ(storable_format(FileFormat::jpeg, {2, Depth::u16}), (Format{1, Depth::u8}));
  EXPECT_EQ(storable_format(FileFormat::png, {4, Depth::f32, true}), (Format{4, Depth::u16}));
  EXPECT_EQ(storable_format(FileFormat::webp, {2}), Format{4});
  EXPECT_EQ(storable_format(FileFormat::pgm, {4}), Format{1});
  EXPECT_EQ(storable_format(FileFormat::hdr, {2}), (Format{3, Depth::f32}));
}

TEST(Formats, TextIsNotMistakenForAnImage) {
  for (const std::string_view text :
       {"BMW and other cars, by price", "P1 is the first phase", "x"}) {
    const Source source = Source::from_bytes(bytes_of(text));
    EXPECT_EQ(detect_format(source), std::nullopt) << text;
    EXPECT_THAT(decoding_error(bytes_of(text)), Not("no error")) << text;
  }
  EXPECT_THAT(decoding_error({}), HasSubstr("empty"));
}

TEST(Formats, AFileIsReadByItsContentAndNamedInErrors) {
  const ScratchFolder folder;
  const Image image = wave_image({{9, 7}});
  save_image(folder / "x.png", image.view());
  std::filesystem::rename(folder / "x.png", folder / "x.jpg");
  const LoadedImage loaded = load_image(folder / "x.jpg");
  EXPECT_EQ(loaded.format, FileFormat::png);
  EXPECT_EQ(largest_error(loaded.image.view(), image.view()), 0);

  EXPECT_THAT(error_of([&] { load_image(folder / "x.jpg", {.max_pixels = 62}); }),
              testing::AllOf(HasSubstr("x.jpg"), HasSubstr("--max-pixels")));
  EXPECT_THAT(error_of([&] { load_image(folder / "none.png"); }), HasSubstr("none.png"));
}

TEST(Formats, AFailedSaveLeavesNothing) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder / "taken.png");
  EXPECT_THROW(save_image(folder / "taken.png", wave_image({{2, 2}}).view()), Error);
  EXPECT_THROW(save_image(folder / "x.jpg", wave_image({{2, 2}, {4}}).view()), Error);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / ""), {}), 1);
}

TEST(Formats, APipeIsReadLikeAFile) {
  const Image image = wave_image({{20, 10}});
  const Bytes file = encode_image(image.view(), FileFormat::tiff);
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  Sink::to_descriptor(ends[1]).write(file);
  close(ends[1]);
  const LoadedImage loaded = load_image(Source::from_descriptor(ends[0]));
  close(ends[0]);
  EXPECT_EQ(largest_error(loaded.image.view(), image.view()), 0);
}

bool any_module_is_loaded() {
  std::ifstream maps("/proc/self/maps");
  return std::string(std::istreambuf_iterator<char>(maps), {}).find("lib/texel/") !=
         std::string::npos;
}

[[noreturn]] void exit_with_modules_loaded() {
  const Image image = wave_image({{8, 8}});
  decode(encode_image(image.view(), FileFormat::jpeg));
  decode(encode_image(image.view(), FileFormat::png));
  const int before = any_module_is_loaded() ? 10 : 0;
  encode_image(image.view(), FileFormat::gif);
  _exit(before + (any_module_is_loaded() ? 1 : 0));
}

TEST(FormatsDeathTest, ModulesLoadOnlyWhenNeeded) {
  GTEST_FLAG_SET(death_test_style, "threadsafe"); // A fresh process, not a fork.
  EXPECT_EXIT(exit_with_modules_loaded(), testing::ExitedWithCode(1), "");
}

} // namespace
} // namespace texel::codec_test
