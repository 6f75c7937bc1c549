#include "codec/exr/library.hpp"
#include "codec/metadata.hpp"
#include "codec/parts.hpp"
#include "codec/samples.hpp"

#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfVersion.h>

#include <algorithm>

namespace texel {
namespace {

class ExrInput final : public Imf::IStream {
public:
  explicit ExrInput(const Source& source) : Imf::IStream("OpenEXR"), cursor_(source) {}

  bool read(char* target, int count) override {
    if (count < 0 || cursor_.left() < static_cast<std::uint64_t>(count)) {
      throw Iex::InputExc("the file is truncated");
    }
    cursor_.read({reinterpret_cast<std::uint8_t*>(target), static_cast<std::size_t>(count)});
    return !cursor_.at_end();
  }
  std::uint64_t tellg() override { return cursor_.offset(); }
  void seekg(std::uint64_t offset) override { cursor_.seek(offset); }

private:
  SourceCursor cursor_;
};

Size size_of_window(const Imath::Box2i& window) {
  return checked_size(std::int64_t{window.max.x} - window.min.x + 1,
                      std::int64_t{window.max.y} - window.min.y + 1);
}

/// The picture is the display window. Where the data window does not cover it, it is 0.
class ExrReader final : public WholeFrameReader {
public:
  explicit ExrReader(const Source& source) : source_(source), input_(source) {
    call_openexr("damaged OpenEXR",
                 [&] { file_ = std::make_unique<Imf::MultiPartInputFile>(input_, 0, false); });
    sequence.frames = file_->parts();
    seek(0);
  }

  void seek(int index) override {
    part_ = index;
    const Imf::Header& header = file_->header(index);
    if (header.hasType() && Imf::isDeepData(header.type())) {
      throw Error("deep OpenEXR files are not supported");
    }
    frame = {.shape = {size_of_window(header.displayWindow())}, .colour = {.gamma = 1}};
    read_channels(header.channels());
    read_attributes(header);
    is_truncated = !file_->partComplete(index);
    const std::size_t channels = frame.shape.format.channels + frame.extras.size();
    memory_bytes =
        (std::size_t{4} << 20) + frame.shape.bytes() +
        3 * sizeof(float) * channels * rows_at_once * size_of_window(header.dataWindow()).width;
  }

private:
  static constexpr int rows_at_once = 256; // The tallest block of any compression.

  void read_channels(const Imf::ChannelList& channels) {
    const auto has = [&](const char* name) { return channels.findChannel(name) != nullptr; };
    const bool is_rgb = has("R") || has("G") || has("B");
    has_chroma_ = !is_rgb && (has("RY") || has("BY")) && sequence.frames == 1;
    if (!is_rgb && !has("Y")) {
      throw Error("an OpenEXR with no R, G, B or Y channel is not supported");
    }
    frame.shape.format = {(is_rgb || has_chroma_ ? 3 : 1) + (has("A") ? 1 : 0), Depth::f32};
    const std::vector<std::string> own = has_chroma_
                                             ? std::vector<std::string>{"Y", "RY", "BY", "A"}
                                             : exr_channel_names(frame.shape.format);
    frame.coding.type = SampleType::half;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
      if (std::ranges::count(own, channel.name()) == 0) {
        frame.extras.emplace_back(channel.name());
      }
      if (channel.channel().type != Imf::HALF) {
        frame.coding.type = SampleType::plain;
      }
      if (channel.channel().type == Imf::UINT) {
        frame.parts.push_back({"its channels of 32-bit integers"});
      }
    }
  }

  void read_attributes(const Imf::Header& header) {
    frame.coding.dialect.compression = header.compression() + 1;
    if (Imf::hasChromaticities(header)) {
      const auto [red, green, blue, white] = Imf::chromaticities(header);
      frame.colour.chromaticities = {white.x, white.y, red.x,  red.y,
                                     green.x, green.y, blue.x, blue.y};
    }
    const double across = Imf::hasXDensity(header) ? Imf::xDensity(header) : 1;
    frame.density =
        density_of(across, across * header.pixelAspectRatio(), Imf::hasXDensity(header) ? 1 : 0);
    const Imath::Box2i& shown = header.displayWindow();
    if (!shown.intersects(header.dataWindow().min) || !shown.intersects(header.dataWindow().max)) {
      frame.parts.push_back({"pixels outside its display window"});
    }
    if (header.hasTileDescription() && header.tileDescription().mode != Imf::ONE_LEVEL) {
      frame.parts.push_back({std::string(pyramid_levels)});
    }
    constexpr std::array<std::string_view, 13> own = {
        "channels",      "chromaticities", "chunkCount",       "compression", "dataWindow",
        "displayWindow", "lineOrder",      "pixelAspectRatio", "preview",     "tiles",
        "type",          "version",        "xDensity"};
    for (auto each = header.begin(); each != header.end(); ++each) {
      if (std::ranges::count(own, each.name()) == 0) {
        Imf::StdOSStream value;
        each.attribute().writeValueTo(value, Imf::EXR_VERSION);
        const bool is_camera = std::string_view(each.name()).starts_with("screenWindow");
        frame.parts.push_back(part_with(
            "attributes", is_camera ? FilePart::Kind::intrinsic : FilePart::Kind::metadata,
            Change::altered, 0,
            bytes_of(fmt::format("{0}{3}{1}{3}{2}", each.name(), each.attribute().typeName(),
                                 value.str(), '\0'))));
      }
    }
  }

  /// Only this interface rebuilds colour from luminance and chroma.
  static void read_through_rgba(Imf::RgbaInputFile& file, const Imath::V2i& origin,
                                MutableView rows) {
    const auto [width, height] = rows.shape.size;
    std::vector<Imf::Rgba> halves(rows.shape.size.pixels());
    file.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), origin, width), 1, width);
    file.readPixels(origin.y, origin.y + height - 1);
    float* next = samples_of<float>(rows, 0).data();
    for (const Imf::Rgba& pixel : halves) {
      next = std::copy_n(std::array<float, 4>{pixel.r, pixel.g, pixel.b, pixel.a}.begin(),
                         rows.shape.format.channels, next);
    }
  }

  void read_shown_data(MutableView pixels) {
    Imf::InputPart part(*file_, part_);
    ExrInput second_input(source_);
    const auto rgba = has_chroma_ ? std::make_unique<Imf::RgbaInputFile>(second_input, 0) : nullptr;
    const Imath::Box2i data = part.header().dataWindow();
    const Imath::Box2i shown = part.header().displayWindow();
    const int left = std::max(data.min.x, shown.min.x);
    const int width = std::min(data.max.x, shown.max.x) - left + 1;
    const int bottom = std::min(data.max.y, shown.max.y);
    const std::vector<std::string> names = exr_channel_names(pixels.shape.format);
    for (int top = std::max(data.min.y, shown.min.y); top <= bottom && width > 0;
         top += rows_at_once) {
      const Size size{size_of_window(data).width, std::min(rows_at_once, bottom - top + 1)};
      const Imath::V2i origin{data.min.x, top};
      std::vector<Image> stored;
      stored.emplace_back(Shape{size, pixels.shape.format});
      Imf::FrameBuffer buffer;
      for (int c = 0; c < std::ssize(names) && !rgba; ++c) {
        buffer.insert(names[c], exr_slice(stored[0].view(), c, origin));
      }
      for (std::size_t extra = 0; extra < extras.size(); ++extra) {
        buffer.insert(
            frame.extras[extra],
            exr_slice(stored.emplace_back(Shape{size, {1, Depth::f32}}).view(), 0, origin));
      }
      if (rgba) {
        read_through_rgba(*rgba, origin, stored[0].view());
      }
      if (buffer.begin() != buffer.end()) {
        part.setFrameBuffer(buffer);
        part.readPixels(top, top + size.height - 1);
      }
      for (std::size_t i = 0; i < stored.size(); ++i) {
        copy_pixels(stored[i].view().region({left - data.min.x, 0, width, size.height}),
                    (i == 0 ? pixels : extras[i - 1].view())
                        .region({left - shown.min.x, top - shown.min.y, width, size.height}));
      }
    }
  }

  void decode(MutableView pixels) override {
    if (const Imf::Header& header = file_->header(part_);
        header.dataWindow() != header.displayWindow()) {
      fill_with_zeros(pixels);
      std::ranges::for_each(extras, [](Image& extra) { fill_with_zeros(extra.view()); });
    }
    call_openexr("damaged OpenEXR", [&] { read_shown_data(pixels); });
    if (pixels.shape.format.has_alpha()) {
      unpremultiply(pixels);
    }
  }

  Source source_;
  ExrInput input_;
  std::unique_ptr<Imf::MultiPartInputFile> file_;
  int part_ = 0;
  bool has_chroma_ = false;
};

} // namespace

std::unique_ptr<Reader> open_in_module(const Source& source, FileFormat /*format*/) {
  return std::make_unique<ExrReader>(source);
}

} // namespace texel
