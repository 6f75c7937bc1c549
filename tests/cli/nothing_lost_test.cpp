// In place, every file is untouched, or refused, or still has all that it had. exiftool and libvips
// are the judges. TEXEL_CORPUS adds other people's files.

#include "cli/forged.hpp"

#include "core/text.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <regex>

namespace texel::test {
namespace {

namespace fs = std::filesystem;

void generate_files() {
  save_camera_jpeg("camera.jpg", {192, 128}, 8);
  ASSERT_THAT(shell("exiftool -q -overwrite_original -Comment=Dusk -IPTC:City=Oslo "
                    "-XMP:Title=Fjord -XMP-tiff:Artist=Ada "
                    "-XResolution=240 -YResolution=240 -ResolutionUnit=inches camera.jpg"),
              succeeds());
  fs::create_directory("before");
  for (const FileFormat format : all_values<FileFormat>()) {
    const std::string extension(extension_of(format));
    ASSERT_THAT(shell("texel convert camera.jpg --keep-metadata -o before/camera." + extension),
                succeeds());
    save("alpha.png",
         tiled({{66, 64}, {4, Depth::u16}}, {900, 20000, 40000, 65535, 0, 7000, 0, 20000}), {},
         {.cicp = {{12, 13}}});
    ASSERT_THAT(shell("texel convert alpha.png -o before/alpha." + extension), succeeds());
  }
  for (const std::string extension : {"png", "tif", "gif", "bmp"}) {
    save_label_mask("before/mask." + extension);
  }
  save_phone_jpeg("before/phone.jpg", true);
  save_heic_with_depth("before/depth.heic");
  save_tiff<std::int16_t>(
      "before/bands.tif", {8, 8}, 6, 1, {-7, 5, 300},
      {field_of(338, TagType::u16, std::vector<std::uint16_t>(5)), text_field(42113, "-9999")});
  ASSERT_THAT(
      shell("vips tiffsave camera.jpg before/pages.tif --page-height 32 --compression lzw && cd "
            "before && "
            "for to in gif webp png jxl; do texel convert pages.tif -o frames.$to || exit; done"),
      succeeds());
}

/// What says how the pixels are laid out, or previews them, may change with them. libvips judges
/// the resolution, whatever its unit, and whether there is transparency, however it is stored.
bool may_change(const std::string& tag) {
  static const std::regex layout(
      "^(System|Composite|ExifTool|IFD1|Adobe|JFIF|Meta|QuickTime|MPImage[12]|PNG-pHYs):|"
      "Width|Height|Length|Offset|Start|Size|Thumbnail|Strip|Tile|Window|:Orientation|ByteOrder|"
      ":MPImage2|SubfileType|FillOrder|Planar|Predictor|Options|JPEGTables|Interlace|ProfileName|"
      "^IFD0:([XY]Resolution|ResolutionUnit|ExtraSamples|Matteing|M..SampleValue|InkSet|YCbCrPos)|"
      "^PNG:PaletteHistogram|^RIFF:(Background|WebP_Flags)|"
      "^File:(Compression|BitDepth|NumColors|NumImportant|BMPVersion|.*Mask|ColorSpace|"
      "RenderingIntent|ImageCount|PageCount)|"
      "^GIF:(GIFVersion|Background|ColorResolution|BitsPerPixel|Transparent|HasColorMap|"
      "PixelAspect)");
  return std::regex_search(tag, layout);
}

/// Puts what a PNG without a palette can say in several ways in one way.
void normalise_png(nlohmann::json& tags) {
  const int type = tags.value("PNG:ColorType", 3);
  if (type == 3) {
    return;
  }
  tags.erase("PNG:Palette"); // Only a suggestion, which follows from the pixels.
  if (tags.erase("PNG:Transparency") > 0) {
    tags["PNG:ColorType"] = type + 4; // Filtered edges need a channel, of 8 bits or more.
    tags["PNG:BitDepth"] = std::max(tags.value("PNG:BitDepth", 0), 8);
  }
}

using Readings = std::map<std::string, nlohmann::json>;

Readings readings_in(const std::string& folder) {
  Readings readings;
  for (nlohmann::json& tags : nlohmann::json::parse(
           shell("cd " + folder + " && xargs -d '\\n' <../changed.txt exiftool -json -a -G1 -n")
               .out)) {
    normalise_png(tags);
    tags["pixel shape"] = fmt::format("{:.3g}", tags.value("PNG-pHYs:PixelsPerUnitX", 1.0) /
                                                    tags.value("PNG-pHYs:PixelsPerUnitY", 1.0));
    readings[tags["SourceFile"]] = tags;
  }
  // "NAME: 8x4 uchar, 3 bands, srgb, pngload"; nothing for a file that it cannot read.
  std::istringstream lines(
      shell("cd " + folder + " && xargs -d '\\n' <../changed.txt vipsheader -a").out);
  std::string name;
  for (std::string line; std::getline(lines, line);) {
    const std::string key = line.substr(0, line.find(": "));
    if (readings.contains(key)) {
      name = key;
    } else if (key == "bands" || key == "format" || key == "n-pages" ||
               key == "palette-bit-depth" || key == "loop" || key == "xres" || key == "yres") {
      readings[name]["vips:" + key] = line;
    }
  }
  return readings;
}

using NothingLost = InScratchFolder;

TEST_F(NothingLost, EachFileIsUntouchedRefusedOrWhole) {
  generate_files();
  if (const char* corpus = std::getenv("TEXEL_CORPUS"); corpus != nullptr && *corpus != 0) {
    ASSERT_THAT(shell("cp -r " + shell_word(corpus) + " before/corpus && chmod -R u+w before"),
                succeeds());
  }
  for (const std::string operation : {"--resize '9000x9000>'", "--resize 50%", "--rotate 180"}) {
    SCOPED_TRACE(operation);
    std::string changed;
    std::size_t refused = 0;
    const auto lines =
        shell("rm -rf after; cp -r before after; cd after; texel convert * --in-place --json " +
              operation)
            .json_lines();
    for (const nlohmann::json& line : lines) {
      const std::string name = line["input"];
      if (line["status"] == "ok") {
        changed += name + '\n';
      } else {
        EXPECT_TRUE(file_text("after/" + name) == file_text("before/" + name)) << name;
        refused +=
            line["status"] == "failed" && name.find("/corrupt/") == std::string::npos ? 1 : 0;
      }
    }
    EXPECT_LT(20 * refused, lines.size()) << "ordinary files are converted";
    EXPECT_EQ(changed.empty(), operation.ends_with(">'"));
    if (changed.empty()) {
      continue;
    }
    write_file("changed.txt", changed);
    Readings after = readings_in("after");
    for (const auto& [name, tags] : readings_in("before")) {
      for (const auto& [tag, value] : tags.items()) {
        EXPECT_TRUE(may_change(tag) || after[name][tag] == value)
            << name << " " << tag << ": " << value << " became " << after[name][tag];
      }
    }
  }
}

} // namespace
} // namespace texel::test
