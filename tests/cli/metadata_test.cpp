// Orientation, colour, location and frames, from file to file.

#include "cli/program.hpp"
#include "cli/samples.hpp"

namespace texel::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::Not;

using Metadata = InScratchFolder;

std::string app1_segment(const std::string& payload) {
  const std::size_t length = payload.size() + 2;
  return "\xFF\xE1"s + static_cast<char>(length >> 8) + static_cast<char>(length) + payload;
}

/// A JPEG with a place in its XMP and in its EXIF, which comes second.
void save_tagged(const std::string& path, const Image& stored, int orientation) {
  const std::string xmp =
      "http://ns.adobe.com/xap/1.0/\0<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF "
      "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description "
      "xmlns:exif='http://ns.adobe.com/exif/1.0/' exif:GPSAreaInformation='XmpPlace'/>"
      "</rdf:RDF></x:xmpmeta>"s;
  const std::string exif = "Exif\0\0MM\0*\0\0\0\x08\0\x02"s +            // Two entries:
                           "\x01\x12\0\x03\0\0\0\x01\0"s +               // the orientation,
                           static_cast<char>(orientation) + "\0\0"s +    //
                           "\x88\x25\0\x04\0\0\0\x01\0\0\0\x26"s +       // and where GPS tags are.
                           "\0\0\0\0\0\x01"s +                           // One of those:
                           "\0\x12\0\x02\0\0\0\x0A\0\0\0\x38\0\0\0\0"s + // the name of a datum.
                           "ExifPlace\0"s;
  save(path, stored, {.quality = 100});
  write_file(path, file_text(path).insert(2, app1_segment(xmp) + app1_segment(exif)));
}

/// The pixels that a camera stores for an upright image, by EXIF's table.
Image as_stored(const Image& upright, int orientation) {
  const Size size = upright.shape().size;
  const bool turned = orientation >= 5;
  const bool from_right = "01100110"[orientation - 1] == '1';
  const bool from_bottom = "00110011"[orientation - 1] == '1';
  return painted({turned ? Size{size.height, size.width} : size}, [&](int x, int y, int channel) {
    if (turned) {
      std::swap(x, y);
    }
    x = from_right ? size.width - 1 - x : x;
    y = from_bottom ? size.height - 1 - y : y;
    return static_cast<int>(upright.view().row(y)[3 * x + channel]);
  });
}

TEST_F(Metadata, EveryOrientationComesOutUprightWithNoStaleTag) {
  const Image upright = scene({205, 131});
  for (int orientation = 1; orientation <= 8; ++orientation) {
    save_tagged("in/" + std::to_string(orientation) + ".jpg", as_stored(upright, orientation),
                orientation);
  }
  save("upright.png", upright);
  for (const std::string operation : {"", "--resize 61", "--crop 90x50+7+9"}) {
    const std::string options =
        " --overwrite --keep-metadata --quality 100 --chroma 420 " + operation;
    ASSERT_THAT(shell("texel convert in -o out" + options +
                      " && texel convert upright.png -o expected.jpg" + options),
                succeeds());
    for (const std::string& name : files_below("in")) {
      const LoadedImage result = load_image("out/" + name);
      EXPECT_EQ(result.frame.orientation, 1) << name;
      EXPECT_GE(psnr_between(result.image, load_image("expected.jpg").image), 44)
          << name << " " << operation;
    }
  }
}

TEST_F(Metadata, LocationIsDroppedUnlessAskedFor) {
  save_tagged("in.jpg", scene({16, 16}), 1);
  const auto has_both = testing::AllOf(HasSubstr("XmpPlace"), HasSubstr("ExifPlace"));
  for (const std::string format : {"jpg", "png", "webp", "tif"}) {
    ASSERT_THAT(shell("texel convert in.jpg -o plain." + format), succeeds());
    EXPECT_THAT(file_text("plain." + format), Not(HasSubstr("Place"))) << format;
  }
  ASSERT_THAT(shell("texel convert in.jpg -o kept.jpg --keep-metadata"), succeeds());
  EXPECT_THAT(file_text("kept.jpg"), has_both);
  ASSERT_THAT(shell("texel convert in.jpg --in-place"), succeeds());
  EXPECT_THAT(file_text("in.jpg"), has_both);
  ASSERT_THAT(shell("texel convert in.jpg --in-place --drop-metadata"), succeeds());
  EXPECT_THAT(file_text("in.jpg"), Not(HasSubstr("Place")));
}

TEST_F(Metadata, PixelsAndProfileAgree) {
  const std::vector<int> in_display_p3 = {200, 100, 50};
  save("p3.png", tiled({{1, 1}}, in_display_p3), {}, {.cicp = ColourSpace::Cicp{12, 13}});
  ASSERT_THAT(shell("texel convert p3.png -o kept.png && texel convert p3.png -o bare.ppm && "
                    "texel convert p3.png -o srgb.png --srgb && "
                    "texel convert p3.png -o p3.jpg --quality 100 && "
                    "texel convert p3.jpg -o through_jpeg.ppm"),
              succeeds());
  EXPECT_EQ(samples_in("kept.png"), in_display_p3);
  EXPECT_EQ(load_image("kept.png").frame.colour, load_image("p3.png").frame.colour);
  EXPECT_EQ(load_image("srgb.png").frame.colour, ColourSpace{});
  for (const char* path : {"bare.ppm", "srgb.png", "through_jpeg.ppm"}) {
    EXPECT_THAT(samples_in(path), testing::Pointwise(testing::DoubleNear(2), {215, 93, 31}))
        << path;
  }
}

void save_animation(const std::string& path) {
  Bytes bytes;
  Encoder encoder(Sink::to_bytes(bytes), *format_of_extension(path), {}, {.frames = 3, .plays = 4});
  for (int index = 0; index < 3; ++index) {
    const Image image = tiled({{8, 6}}, {100 * index});
    encoder.begin({.shape = image.shape(), .delay_ms = 100.0 + 50 * index});
    encoder.write(image.view());
  }
  encoder.finish();
  write_file(path, std::string(bytes.begin(), bytes.end()));
}

TEST_F(Metadata, EveryFrameIsKept) {
  for (const char* path : {"in/a.gif", "in/a.webp", "in/a.tif", "in/a.png", "in/a.jxl"}) {
    save_animation(path);
  }
  ASSERT_THAT(shell("texel convert in -o out --widths 4,2"), succeeds());
  ASSERT_EQ(files_below("out").size(), 10U);
  for (const std::string& name : files_below("out")) {
    Decoder decoder("out/" + name);
    ASSERT_EQ(decoder.sequence().frames, 3) << name;
    decoder.seek(2);
    EXPECT_NEAR(samples_of(decoder.read_image()).at(0), 200, 2) << name;
    if (decoder.format() != FileFormat::tiff) {
      EXPECT_EQ(decoder.sequence().plays, 4) << name;
      EXPECT_EQ(decoder.frame().delay_ms, 200) << name;
    }
  }
}

TEST_F(Metadata, OneFrameIsNeverTakenInSilence) {
  save_animation("a.gif");
  EXPECT_THAT(shell("texel convert a.gif -o a.jpg"), exits(1, "a.gif", "--frame"));
  EXPECT_THAT(shell("texel convert a.gif -o a.png --frame 3"), exits(1, "the file has 3"));
  ASSERT_THAT(shell("texel convert a.gif -o a.png --frame 1"), succeeds());
  EXPECT_EQ(samples_in("a.png").at(0), 100);
}

} // namespace
} // namespace texel::test
