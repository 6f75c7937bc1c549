#include "codec/exr/library.hpp"
#include "codec/samples.hpp"

#include <ImfOpaqueAttribute.h>
#include <ImfOutputFile.h>
#include <ImfVersion.h>

namespace texel {
namespace {

Image premultiplied(View pixels) {
  Image copy = Image::copy_of(pixels);
  const Format format = pixels.shape.format;
  for (int y = 0; y < pixels.shape.size.height; ++y) {
    const auto row = samples_of<float>(copy.view(), y);
    for (std::size_t x = 0; x < row.size(); x += format.channels) {
      float& alpha = row[x + format.colours()];
      for (float& colour : row.subspan(x, format.colours())) {
        colour *= alpha;
      }
      alpha = std::abs(alpha) < 2 * alpha_of_glow ? 0 : alpha;
    }
  }
  return copy;
}

/// OpenEXR does not convert as it writes.
std::vector<half> halves_of(View pixels) {
  const float* first = samples_of<float>(pixels, 0).data();
  return {first, first + pixels.shape.bytes() / sizeof(float)};
}

/// The part holds its name, its type and its value, with NULs between.
void add_attribute(Imf::Header& header, const FilePart& part) {
  const std::string text(text_of(part.bytes()));
  const std::size_t type_at = text.find('\0') + 1;
  const std::string value = text.substr(text.find('\0', type_at) + 1);
  const char* type = &text[type_at];
  const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::knownType(type)
                                                      ? Imf::Attribute::newAttribute(type)
                                                      : new Imf::OpaqueAttribute(type));
  Imf::StdISStream stream;
  stream.str(value);
  attribute->readValueFrom(stream, static_cast<int>(value.size()), Imf::EXR_VERSION);
  header.insert(text.c_str(), *attribute);
}

class ExrWriter final : public WholeFrameWriter {
public:
  using WholeFrameWriter::WholeFrameWriter;

private:
  Imf::Header make_header() const {
    Imf::Header header(frame.shape.size.width, frame.shape.size.height);
    const int own = frame.coding.dialect.compression - 1;
    const bool is_lossy = own > Imf::PIZ_COMPRESSION;
    if (own >= 0 && (!is_lossy || (setup.options.replaces_source && !frame.coding.lossless))) {
      header.compression() = static_cast<Imf::Compression>(own);
    }
    if (const auto& xy = frame.colour.chromaticities) {
      const auto point = [&](int index) {
        return Imath::V2f(xy->at(2 * index), xy->at(2 * index + 1));
      };
      Imf::addChromaticities(header, {point(1), point(2), point(3), point(0)});
    }
    if (frame.density) {
      header.pixelAspectRatio() = static_cast<float>(frame.density->down / frame.density->across);
      if (frame.density->has_unit) {
        Imf::addXDensity(header, static_cast<float>(frame.density->across));
      }
    }
    for (const FilePart& part : frame.parts) {
      add_attribute(header, part);
    }
    return header;
  }

  void write_file(View pixels, Imf::OStream& stream) const {
    Imf::Header header = make_header();
    Imf::FrameBuffer buffer;
    std::vector<std::vector<half>> halves;
    const auto add = [&](View image, const std::vector<std::string>& names) {
      const bool as_halves = frame.coding.type == SampleType::half;
      half* first = as_halves ? halves.emplace_back(halves_of(image)).data() : nullptr;
      for (int c = 0; c < std::ssize(names); ++c) {
        header.channels().insert(names[c], Imf::Channel(as_halves ? Imf::HALF : Imf::FLOAT));
        buffer.insert(names[c], as_halves
                                    ? Imf::Slice(Imf::HALF, reinterpret_cast<char*>(first + c),
                                                 image.shape.format.pixel_bytes() / 2,
                                                 image.shape.row_bytes() / 2)
                                    : exr_slice(image, c, {0, 0}));
      }
    };
    add(pixels, exr_channel_names(pixels.shape.format));
    for (std::size_t extra = 0; extra < extras.size(); ++extra) {
      const std::string& name = frame.extras[extra];
      add(extras[extra].view(), {name.empty() || header.channels().findChannel(name) != nullptr
                                     ? fmt::format("band{:03}", extra + 1)
                                     : name});
    }
    Imf::OutputFile file(stream, header, 0);
    file.setFrameBuffer(buffer);
    file.writePixels(pixels.shape.size.height);
  }

  void encode(View pixels) override {
    const bool has_alpha = pixels.shape.format.has_alpha();
    const Image weighted = has_alpha ? premultiplied(pixels) : Image();
    Imf::StdOSStream stream;
    call_openexr("cannot encode OpenEXR",
                 [&] { write_file(has_alpha ? weighted.view() : pixels, stream); });
    setup.sink.write(bytes_of(stream.str()));
  }
};

} // namespace

std::unique_ptr<Writer> create_in_module(WriterSetup setup) {
  return std::make_unique<ExrWriter>(std::move(setup));
}

} // namespace texel
