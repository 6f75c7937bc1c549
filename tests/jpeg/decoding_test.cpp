// The kernels against libjpeg. Tests with "Small" in their names also run under Oclgrind.

#include "codec/codec.hpp"
#include "compute/jpeg_decoder.hpp"
#include "jpeg/files.hpp"
#include "plan/choice.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <cstring>

namespace texel::test {
namespace {

bool is_equal(const Image& first, const Image& second) {
  return first.shape() == second.shape() &&
         std::memcmp(first.view().data, second.view().data, first.shape().bytes()) == 0;
}

Decoder decoder_of(ByteSpan file) { return {Source::from_bytes(file), {}}; }

/// The parameter says whether to take a GPU's schedule, with copies in place of shared memory.
class JpegKernels : public testing::TestWithParam<bool> {
protected:
  void SetUp() override {
    if (!GetParam() && !runs_strips(find_device())) {
      GTEST_SKIP() << "the device is not a CPU";
    }
  }

  static const Engine& engine() {
    static std::array<std::optional<Engine>, 2> engines;
    std::optional<Engine>& own = engines.at(GetParam() ? 1 : 0);
    if (!own) {
      Device device = find_device();
      device.is_gpu = GetParam();
      device.shares_host_memory &= !GetParam();
      own.emplace(device);
    }
    return *own;
  }

  /// In bands of any height, and often with the least memory. Nothing if the kernels give up.
  std::optional<Image> by_kernels(const Decoder& decoder) {
    const std::optional<JpegScan> scan = decoder.jpeg_scan();
    if (!scan) {
      return std::nullopt;
    }
    JpegDecoder kernels(engine(), *scan, nullptr,
                        random() % 2 == 0 ? JpegLimits{} : JpegLimits{1, 1});
    Image image(decoder.frame().shape);
    for (int y = 0, rows = 0; y < scan->size.height; y += rows) {
      rows = 1 + static_cast<int>(random() % (scan->size.height - y));
      if (!kernels.read(image.view().rows(y, rows))) {
        return std::nullopt;
      }
    }
    return image;
  }

  void expect_equal_pixels(int files, int longest_side, auto make_file) {
    for (int i = 0; i < files; ++i) {
      const JpegRecipe recipe = random_recipe(random, longest_side);
      Decoder decoder = decoder_of(make_file(recipe, random));
      const std::optional<Image> image = by_kernels(decoder);
      ASSERT_TRUE(image) << to_string(recipe);
      ASSERT_TRUE(is_equal(*image, decoder.read_image())) << to_string(recipe);
    }
  }

  /// TEXEL_FUZZ_FACTOR multiplies the count.
  void expect_no_silent_damage(int files, int longest_side) {
    const char* factor = std::getenv("TEXEL_FUZZ_FACTOR");
    files *= factor != nullptr ? std::stoi(factor) : 1;
    int refused = 0;
    for (int i = 0; i < files; ++i) {
      const Bytes file = damaged(picture_file(random_recipe(random, longest_side), random), random);
      std::optional<Decoder> decoder;
      try {
        decoder = decoder_of(file);
      } catch (const Error&) {
        continue; // The headers are libjpeg's alone.
      }
      if (by_kernels(*decoder)) {
        ASSERT_NO_THROW(decoder->read_image()) << "file " << i;
      } else {
        ++refused;
      }
    }
    EXPECT_GT(refused, files / 4);
  }

  std::mt19937 random{GetParam() ? 1U : 2U};
};

INSTANTIATE_TEST_SUITE_P(Schedules, JpegKernels, testing::Bool(),
                         [](const auto& given) { return given.param ? "ForGpu" : "ForCpu"; });

TEST_P(JpegKernels, GiveLibjpegsPixels) { expect_equal_pixels(150, 400, picture_file); }

TEST_P(JpegKernels, GiveLibjpegsPixelsForSmallFiles) { expect_equal_pixels(6, 40, picture_file); }

TEST_P(JpegKernels, FindEveryCoefficient) { expect_equal_pixels(60, 400, coefficient_file); }

TEST_P(JpegKernels, AcceptNoDamageThatLibjpegReports) { expect_no_silent_damage(500, 200); }

TEST_P(JpegKernels, AcceptNoDamageInSmallFiles) { expect_no_silent_damage(12, 40); }

TEST_P(JpegKernels, KeepInStepAcrossLargeFlatAreas) {
  for (const Chroma chroma : {Chroma::half, Chroma::full}) {
    Image flat({{3000, 1500}, {}});
    std::fill_n(flat.view().data, flat.shape().bytes(), std::byte{200});
    Decoder decoder = decoder_of(encode_image(flat.view(), FileFormat::jpeg, {.chroma = chroma}));
    const std::optional<Image> image = by_kernels(decoder);
    EXPECT_TRUE(image && is_equal(*image, decoder.read_image()));
  }
}

TEST_P(JpegKernels, TakeMoreRestartIntervalsThanTheyHoldAtOnce) {
  Decoder decoder = decoder_of(picture_file(
      {.size = {1600, 1400}, .channels = 1, .quality = 10, .restart_interval = 1}, random));
  Image image(decoder.frame().shape);
  EXPECT_TRUE(JpegDecoder(engine(), *decoder.jpeg_scan()).read(image.view()));
  EXPECT_TRUE(is_equal(image, decoder.read_image()));
}

TEST_P(JpegKernels, LeaveTheImageOnTheDevice) {
  Decoder decoder = decoder_of(picture_file({.size = {333, 211}}, random));
  const auto held = JpegDecoder(engine(), *decoder.jpeg_scan(), nullptr, {1, 1}).read_on_device();
  ASSERT_TRUE(held);
  Image image(decoder.frame().shape);
  engine().run({}, *held, image.view());
  EXPECT_TRUE(is_equal(image, decoder.read_image()));
}

TEST_P(JpegKernels, HandOverToLibjpegAtAnyRow) {
  Bytes file = coefficient_file({.size = {900, 900}}, random);
  const Image expected = decoder_of(file).read_image();
  file.resize(file.size() - 2); // Only the last of the data shows that the end marker is missing.
  Decoder decoder = decoder_of(file);
  JpegDecoder kernels(engine(), *decoder.jpeg_scan(), nullptr, {1, 1});
  Image image(expected.shape());
  int by_kernels = 0;
  for (int y = 0; y < 900; y += 50) {
    decoder.read(image.view().rows(y, 50), [&](MutableView rows) {
      const bool goes_on = by_kernels == y && kernels.read(rows);
      by_kernels += goes_on ? 50 : 0;
      return goes_on;
    });
  }
  EXPECT_THAT(by_kernels, testing::AllOf(testing::Gt(0), testing::Lt(900)));
  EXPECT_TRUE(is_equal(image, expected));
}

TEST_P(JpegKernels, GiveLibjpegsPixelsForTheCorpus) {
  const char* folder = std::getenv("TEXEL_CORPUS");
  if (folder == nullptr || *folder == 0) {
    GTEST_SKIP() << "TEXEL_CORPUS is not set";
  }
  int decoded = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    std::optional<Decoder> decoder;
    try {
      if (format_of_extension(entry.path()) == FileFormat::jpeg) {
        decoder.emplace(entry.path());
      }
    } catch (const Error&) {
      continue; // Some are broken on purpose.
    }
    if (const std::optional<Image> image = decoder ? by_kernels(*decoder) : std::nullopt) {
      EXPECT_TRUE(is_equal(*image, decoder->read_image())) << entry.path();
      ++decoded;
    }
  }
  EXPECT_GT(decoded, 10);
}

} // namespace
} // namespace texel::test
