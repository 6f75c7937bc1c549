// Other people's test files, from the folder that TEXEL_CORPUS names.

#include "codec/support.hpp"

#include <cstdlib>
#include <map>

namespace texel::codec_test {
namespace {

class Corpus : public testing::Test {
protected:
  void SetUp() override {
    const char* folder = std::getenv("TEXEL_CORPUS");
    if (folder == nullptr || *folder == 0) {
      GTEST_SKIP() << "TEXEL_CORPUS is not set";
    }
    root_ = folder;
  }

  /// Relative to the corpus.
  std::vector<std::filesystem::path> images_in(std::string_view folder) const {
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root_ / folder)) {
      if (format_of_extension(entry.path())) {
        paths.push_back(entry.path().lexically_relative(root_));
      }
    }
    EXPECT_FALSE(paths.empty()) << folder;
    return paths;
  }

  Decoder open_file(const std::filesystem::path& path) const { return Decoder(root_ / path); }
  std::string error_in(const std::filesystem::path& path) const {
    return decoding_error(*Source::open(root_ / path).map());
  }

  /// The largest error in 8-bit levels, where grey counts as RGB.
  double levels_apart(const std::filesystem::path& first,
                      const std::filesystem::path& second) const {
    return largest_error(as_float_rgb(first).view(), as_float_rgb(second).view());
  }

private:
  Image as_float_rgb(const std::filesystem::path& path) const {
    const Image image = open_file(path).read_image();
    const auto [size, format] = image.shape();
    const Numbers samples = numbers_of(image.view());
    Numbers rgb;
    for (std::size_t i = 0; i < samples.size(); i += format.channels) {
      for (int c = 0; c < 3; ++c) {
        rgb.push_back(samples[i + c % format.colours()] * 255 / white_level(format.depth));
      }
    }
    return image_of({size, {3, Depth::f32}}, rgb);
  }

  std::filesystem::path root_;
};

TEST_F(Corpus, ValidFilesDecodeAndCorruptOnesAreRefused) {
  for (const auto& path : images_in("")) {
    if (path.parent_path().filename() == "corrupt") {
      EXPECT_NE(error_in(path), "no error") << path;
    } else if (path.filename() == "testorig12.jpg") {
      EXPECT_EQ(error_in(path), "12-bit JPEG is not supported");
    } else {
      EXPECT_EQ(error_in(path), "no error") << path;
    }
  }
}

TEST_F(Corpus, InterlacedPngsEqualTheirPlainTwins) {
  for (const auto& path : images_in("pngsuite/valid")) {
    std::string name = path.filename();
    if (name[3] == 'i' && (name.starts_with("bas") || name.starts_with('s'))) {
      name[3] = 'n';
      EXPECT_EQ(largest_error(open_file(path).read_image().view(),
                              open_file(path.parent_path() / name).read_image().view()),
                0)
          << path;
    }
  }
}

TEST_F(Corpus, BmpsMatchTheirReferences) {
  const std::map<std::string, std::string> exceptions = {{"pal1wb", "pal1"},
                                                         {"pal4rle", "pal4"},
                                                         {"rgb16-565pal", "rgb16-565"},
                                                         {"rgb24pal", "rgb24"},
                                                         {"rgb32", "rgb24"},
                                                         {"rgb32bf", "rgb24"},
                                                         {"pal8-0", "pal8"},
                                                         {"pal8os2", "pal8"},
                                                         {"pal8rle", "pal8"},
                                                         {"pal8v4", "pal8"},
                                                         {"pal8v5", "pal8"},
                                                         {"pal8topdown", "pal8"},
                                                         {"pal8nonsquare", "pal8nonsquare-e"}};
  for (const auto& path : images_in("bmpsuite/g")) {
    const std::string stem = path.stem();
    const std::string reference = exceptions.contains(stem) ? exceptions.at(stem) : stem;
    EXPECT_LE(levels_apart(path, "bmpsuite/reference/" + reference + ".png"),
              stem.starts_with("rgb16") ? 1 : 0)
        << path;
  }
}

TEST_F(Corpus, TiffsMatchTheirTwins) {
  EXPECT_EQ(levels_apart("libtiff/minisblack-1c-8b.tiff", "libtiff/minisblack-1c-8b.pgm"), 0);
  EXPECT_EQ(levels_apart("libtiff/miniswhite-1c-1b.tiff", "libtiff/miniswhite-1c-1b.pbm"), 0);
  EXPECT_EQ(levels_apart("libtiff/rgb-3c-8b.tiff", "libtiff/rgb-3c-8b.ppm"), 0);
  EXPECT_EQ(levels_apart("libtiff/rgb-3c-16b.tiff", "libtiff/rgb-3c-16b.ppm"), 0);
  EXPECT_EQ(levels_apart("libtiff/test_float64_predictor2_be_lzw.tif",
                         "libtiff/test_float64_predictor2_le_lzw.tif"),
            0);
}

TEST_F(Corpus, ArithmeticJpegEqualsItsHuffmanTwin) {
  EXPECT_EQ(levels_apart("mozjpeg/testimgari.jpg", "mozjpeg/testimgint.jpg"), 0);
}

TEST_F(Corpus, OrientationsMatchTheFileNames) {
  for (const auto& path : images_in("exif-orientation")) {
    EXPECT_EQ(open_file(path).frame().orientation, std::max(path.stem().string().back() - '0', 1))
        << path;
  }
}

TEST_F(Corpus, AnimationsHaveAllTheirFrames) {
  EXPECT_EQ(open_file("image-rs/png/apng/ball.png").sequence().frames, 20);
  EXPECT_EQ(open_file("image-rs/gif/anim/mixed-disposal.gif").sequence().frames, 5);
  EXPECT_EQ(open_file("image-rs/webp/extended_images/anim.webp").sequence().frames, 6);
  EXPECT_EQ(open_file("libtiff/test_two_ifds.tif").sequence().frames, 2);
}

} // namespace
} // namespace texel::codec_test
