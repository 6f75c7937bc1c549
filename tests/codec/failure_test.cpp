#include "codec/support.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace texel::codec_test {
namespace {

Image sample_for(FileFormat format) {
  std::mt19937 random(4);
  return noise_image({{48, 40}, storable_format(format, {3})}, random);
}

/// A file of every format, and of the variants that take another path.
std::vector<std::pair<std::string, Bytes>> sample_files() {
  std::vector<std::pair<std::string, Bytes>> files;
  for (const FileFormat format : writable_formats()) {
    const Image image = sample_for(format);
    files.emplace_back(name_of(format), encode_image(image.view(), format));
    if (traits_of(format).has_frames) {
      const Image other = wave_image(image.shape());
      files.emplace_back("frames of " + std::string(name_of(format)),
                         encode_frames({image.view(), other.view()}, format, {},
                                       {.compression = TiffCompression::lzw}));
    }
  }
  files.emplace_back("progressive", encode_image(sample_for(FileFormat::jpeg).view(),
                                                 FileFormat::jpeg, {.progressive = true}));
  files.emplace_back("16-bit png",
                     encode_image(wave_image({{48, 40}, {4, Depth::u16}}).view(), FileFormat::png));
  return files;
}

/// Of every frame, or nothing for an error.
std::optional<Numbers> all_samples(ByteSpan file) {
  if (decoding_error(file) != "no error") {
    return std::nullopt;
  }
  Numbers samples;
  Decoder decoder = decoder_of(file);
  for (int index = 0; index < decoder.sequence().frames; ++index) {
    decoder.seek(index);
    std::ranges::copy(numbers_of(decoder.read_image().view()), std::back_inserter(samples));
  }
  return samples;
}

TEST(Failure, AFileThatLacksOnlyItsEndIsRead) {
  for (const auto& [name, file] : sample_files()) {
    const std::size_t ending = name.ends_with("png") ? 12 : (name.ends_with("gif") ? 1 : 2);
    if (name.ends_with("png") || name.ends_with("gif") || name == "jpeg" || name == "progressive" ||
        name == "jp2") {
      EXPECT_EQ(all_samples(ByteSpan(file).first(file.size() - ending)), all_samples(file)) << name;
    }
  }
}

TEST(Failure, AJpegWithoutItsEndNeedsEveryScanAndBlock) {
  const Image image = sample_for(FileFormat::jpeg);
  const Bytes scans = encode_image(image.view(), FileFormat::jpeg, {.progressive = true});
  EXPECT_THAT(decoding_error(ByteSpan(scans).first(text_of(scans).rfind("\xff\xc4"))),
              HasSubstr("truncated"));

  Bytes file = encode_image(image.view(), FileFormat::jpeg);
  const std::optional<Numbers> whole = all_samples(file);
  file.resize(file.size() - 2);
  EXPECT_EQ(all_samples(joined(text_of(file), bytes_of("a maker's own data \xff\x01"))), whole);
  file.resize(file.size() - 300);
  file.resize(20'000);
  EXPECT_THAT(decoding_error(file), HasSubstr("truncated")) << "zeros are no blocks";
}

TEST(Failure, AFileThatLacksPixelsIsAlwaysAnError) {
  std::mt19937 random(5);
  for (const auto& [name, file] : sample_files()) {
    ASSERT_EQ(decoding_error(file), "no error") << name;
    EXPECT_THAT(decoding_error({file.data(), file.size() * 6 / 10}), HasSubstr("truncated"))
        << name;
    for (int round = 0; round < 40; ++round) {
      const std::size_t size =
          round < 12 ? file.size() - 1 - round : random() % (round < 26 ? 200 : file.size());
      const std::optional<Numbers> cut = all_samples({file.data(), size});
      EXPECT_TRUE(!cut || cut == all_samples(file)) << name << " cut to " << size;
    }
  }
}

TEST(Failure, ChangedBytesGiveAnImageOrAnError) {
  std::mt19937 random(6);
  int refused = 0;
  for (const auto& [name, file] : sample_files()) {
    for (int round = 0; round < 25; ++round) {
      Bytes changed = file;
      changed.at(random() % (round % 2 == 0 ? 64 : file.size())) ^= 1 + random() % 255;
      const std::string error = decoding_error(changed);
      refused += error != "no error" ? 1 : 0;
      if (name.ends_with("png")) {
        EXPECT_TRUE(error != "no error" || all_samples(changed) == all_samples(file))
            << "every pixel of a PNG is under a checksum";
      }
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(Failure, AFullDiskIsReportedByEveryFormat) {
  const int full = open("/dev/full", O_RDWR);
  for (const FileFormat format : writable_formats()) {
    const Image image = sample_for(format);
    const auto write_file = [&] {
      Encoder encoder(Sink::to_descriptor(full), format);
      encoder.begin({image.shape()});
      encoder.write(image.view());
      encoder.finish();
    };
    EXPECT_THAT(error_of(write_file), HasSubstr("No space left")) << name_of(format);
  }
  close(full);
}

TEST(Failure, AnyFailedWriteOfATiffInPlaceIsReported) {
  const Image image = sample_for(FileFormat::tiff);
  for (int failing = 0, writes = 1; failing < writes; ++failing) {
    const auto file = temporary_file();
    writes = 0;
    const auto write_or_fail = [&](ByteSpan bytes) {
      if (writes++ == failing) {
        throw Error("the disk is gone");
      }
      Sink::to_descriptor(*file).write(bytes);
    };
    const std::string error = error_of([&] {
      Encoder encoder({write_or_fail, *file}, FileFormat::tiff);
      encoder.begin({image.shape()});
      encoder.write(image.view());
      encoder.finish();
    });
    EXPECT_EQ(error, writes > failing ? "the disk is gone" : "no error");
    writes += writes > failing ? 1 : 0;
  }
}

TEST(Failure, AHugeHeaderIsReadWithoutItsPixels) {
  const Bytes png = png_of({1'000'000, 1'000'000}, 8, 2, {{"IDAT", deflated(Bytes(9))}});
  const Decoder decoder = decoder_of(png);
  EXPECT_EQ(decoder.frame().shape.size, (Size{1'000'000, 1'000'000}));
  EXPECT_LT(decoder.memory_bytes(), 16U << 20);
  for (const ByteSpan file : {ByteSpan(png), ByteSpan(png).first(45)}) {
    EXPECT_THAT(error_of([&] { load_image(Source::from_bytes(file)); }), HasSubstr("--max-pixels"));
  }
  EXPECT_THAT(decoding_error(bytes_of("P5 99999999999999999999 1 255 ")), HasSubstr("each side"));
  EXPECT_THAT(decoding_error(bytes_of("P5 0 1 255 ")), HasSubstr("each side"));
}

TEST(Failure, EncodersRefuseWhatTheFormatCannotHold) {
  const Image rgb = wave_image({{4, 4}});
  EXPECT_THAT(error_of([] { check_fits(FileFormat::webp, {16384, 1}); }), HasSubstr("16383"));
  EXPECT_THAT(error_of([&] { encode_image(rgb.view(), FileFormat::pgm); }), HasSubstr("8-bit RGB"));
  EXPECT_THROW(encode_image(rgb.view(), FileFormat::jpeg, {.lossless = true}), UsageError);
  EXPECT_THROW(encode_image(rgb.view(), FileFormat::jpeg, {.quality = 0}), UsageError);
  EXPECT_THROW(encode_image(rgb.view(), FileFormat::png, {.effort = 10}), UsageError);
}

TEST(Failure, TooFewOrTooManyRowsAreRefused) {
  Image image = wave_image({{4, 4}});
  Bytes file;
  Encoder encoder(Sink::to_bytes(file), FileFormat::png);
  encoder.begin({image.shape()});
  encoder.write(image.view().rows(0, 3));
  EXPECT_THROW(encoder.finish(), Error);
  EXPECT_THROW(encoder.write(image.view().rows(0, 2)), Error);

  Decoder decoder = decoder_of(encode_image(image.view(), FileFormat::png));
  decoder.read(image.view().rows(0, 3));
  EXPECT_THROW(decoder.read(image.view().rows(0, 2)), Error);
}

} // namespace
} // namespace texel::codec_test
