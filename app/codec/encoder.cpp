#include "codec/backend.hpp"
#include "codec/colour.hpp"
#include "codec/jpeg/jpeg.hpp"
#include "codec/metadata.hpp"
#include "codec/palette.hpp"

#include <fmt/core.h>

namespace texel {

void check_fits(FileFormat format, Size size, int frames) {
  const FormatTraits& traits = traits_of(format);
  if (frames > 1 && !traits.has_frames) {
    throw Error(fmt::format("the file has {} frames, but {} is written with one; pick one with "
                            "--frame, or use --format gif, webp, png or tiff",
                            frames, traits.title));
  }
  if (size.width < 1 || size.height < 1 || size.width > traits.largest_side ||
      size.height > traits.largest_side) {
    throw Error(fmt::format("{} cannot hold {}: its sides are 1 to {} pixels; use --resize or "
                            "another --format",
                            traits.title, to_string(size), traits.largest_side));
  }
}

Encoder::Encoder(Sink sink, FileFormat format, const EncodeOptions& options, Sequence sequence)
    : format_(format), options_(options), sequence_(sequence) {
  check_options(format, options);
  check_fits(format, {1, 1}, sequence.frames);
  if (options.colours && format == FileFormat::png && sequence.frames > 1) {
    throw Error("an animated PNG cannot have --colours; use --format gif, or pick a --frame");
  }
  writer_ = codec_for(format).create({std::move(sink), format, options, sequence});
}

Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

std::size_t Encoder::memory_bytes(Shape shape, const Coding& written, const EncodeOptions& options,
                                  int frames) {
  const std::size_t pixels = shape.size.pixels();
  const std::size_t streaming = (std::size_t{3} << 20) + 32 * shape.row_bytes();
  // The bytes per pixel are the libraries' measured peaks on photographs, rounded up.
  switch (written.format.value_or(FileFormat::pnm)) {
  case FileFormat::jpeg:
    return streaming + (jpeg_holds_coefficients(written, options) ? 2 * shape.bytes() : 0);
  case FileFormat::webp:
    return streaming + shape.bytes() +
           pixels * ((written.lossless ? 34 : 11) + (frames > 1 ? 28 : 0));
  case FileFormat::png:
    return streaming + (frames > 1 ? 2 * shape.bytes() : 0) +
           (options.colours ? shape.bytes() + 28 * pixels : 0);
  case FileFormat::gif:
    return streaming + shape.bytes() + 28 * pixels;
  case FileFormat::jxl:
    return (std::size_t{32} << 20) + shape.bytes() + (written.lossless ? 100 : 150) * pixels;
  case FileFormat::heic:
  case FileFormat::avif:
    return (std::size_t{32} << 20) + (written.lossless ? 14 : 10) * shape.bytes();
  case FileFormat::jp2:
    return streaming + 3 * shape.bytes() + 8 * pixels * shape.format.channels;
  case FileFormat::bmp:
  case FileFormat::tga:
  case FileFormat::hdr:
  case FileFormat::exr:
    return streaming + 4 * shape.bytes();
  default:
    return streaming;
  }
}

void Encoder::begin(const Frame& frame, std::vector<Image> extras) {
  const FormatTraits& traits = traits_of(format_);
  const Size size = frame.shape.size;
  const Format pixels = frame.is_indexed ? format_of(frame.coding.palette) : frame.shape.format;
  if (rows_left_ > 0 || frames_begun_ >= sequence_.frames) {
    throw Error("the encoder expects no new frame");
  }
  check_fits(format_, size);
  Coding coding = coding_to_write(frame.coding, format_, pixels, options_, sequence_.frames);
  const bool needs_rgb = options_.colours && takes_colours(format_);
  if (pixels != storable_format(format_, pixels) ||
      (needs_rgb && (pixels.colours() != 3 || pixels.depth != Depth::u8)) ||
      (frame.is_indexed && coding.palette.empty()) || extras.size() != frame.extras.size() ||
      (!extras.empty() && !traits.has_extras)) {
    throw Error(fmt::format("{} cannot hold {} pixels", traits.title, to_string(pixels)));
  }
  if (!can_keep(frame.colour, format_, pixels)) {
    throw Error(fmt::format("{} {} cannot hold this colour profile; convert to sRGB first",
                            to_string(pixels), traits.title));
  }
  if (frames_begun_ > 0 && format_ != FileFormat::tiff) {
    const bool mixes_alpha = format_ == FileFormat::gif || format_ == FileFormat::webp;
    if (size != shape_.size || (pixels != shape_.format && !mixes_alpha)) {
      throw Error(fmt::format(
          "the frames differ in size, channels or depth, which {} cannot hold; pick one with "
          "--frame, or use --format tiff",
          traits.title));
    }
    if (colour_to_write(frame.colour, format_, pixels) != writer_->frame.colour) {
      throw Error("the frames differ in colour profile; pick one with --frame");
    }
  }

  Frame& written = writer_->frame;
  written = {.shape = frame.shape,
             .delay_ms = frame.delay_ms,
             .colour = colour_to_write(frame.colour, format_, pixels),
             .coding = std::move(coding),
             .extras = frame.extras,
             .placement = frame.placement};
  if (pixels.colours() == 1) {
    written.coding.palette.clear();
  }
  if (!written.coding.palette.empty()) {
    written.is_indexed = true;
    written.shape.format = {1};
  }
  to_indices_ = written.is_indexed && !frame.is_indexed
                    ? std::make_unique<PaletteSearch>(written.coding.palette)
                    : nullptr;
  if (frames_begun_ == 0 || format_ == FileFormat::tiff) {
    carry_metadata(frame, format_, options_, written);
  }
  writer_->extras = std::move(extras);
  writer_->begin();
  shape_ = frame.shape;
  rows_left_ = size.height;
  ++frames_begun_;
}

void Encoder::write(View rows) {
  const auto [width, count] = rows.shape.size;
  if (rows.shape.format != shape_.format || width != shape_.size.width || count < 0 ||
      count > rows_left_) {
    throw Error("the rows given are not the frame's next rows");
  }
  if (count == 0) {
    return;
  }
  Image indices;
  if (to_indices_) {
    indices = Image({rows.shape.size, {1}});
    to_indices_->to_indices(rows, indices.view());
    rows = indices.view();
  }
  writer_->write(rows, shape_.size.height - rows_left_);
  rows_left_ -= count;
}

Bytes Encoder::code_tile(View pixels) const {
  const auto [width, height] = pixels.shape.size;
  if (pixels.shape.format != shape_.format || to_indices_ || std::min(width, height) < 1 ||
      std::max(width, height) > options_.pyramid_tile) {
    throw Error("the pixels given are not a tile of the frame");
  }
  return writer_->code_tile(pixels);
}

void Encoder::add_tile(int level, ByteSpan coded) {
  writer_->add_tile(level, coded);
  rows_left_ = 0; // The writer counts the tiles.
}

void Encoder::transcode(const Source& source) {
  if (rows_left_ == 0 || rows_left_ != shape_.size.height || detect_format(source) != format_) {
    throw Error("this file cannot be copied into the frame");
  }
  writer_->transcode(source);
  rows_left_ = 0;
}

void Encoder::finish() {
  if (rows_left_ > 0 || frames_begun_ != sequence_.frames || !writer_) {
    throw Error("the encoder has not had all its rows and frames");
  }
  writer_->finish();
  writer_.reset();
}

} // namespace texel
