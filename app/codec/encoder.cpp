#include "codec/backend.hpp"
#include "codec/colour.hpp"
#include "codec/jpeg/jpeg.hpp"
#include "codec/metadata.hpp"
#include "core/orientation.hpp"

#include <fmt/core.h>

namespace texel {

void check_options(FileFormat format, const EncodeOptions& options) {
  if (options.quality < 1 || options.quality > 100) {
    throw UsageError(fmt::format("--quality must be 1 to 100, not {}", options.quality));
  }
  if (options.effort && (*options.effort < 1 || *options.effort > 9)) {
    throw UsageError(fmt::format("--effort must be 1 to 9, not {}", *options.effort));
  }
  if (options.lossless && (format == FileFormat::jpeg || format == FileFormat::gif ||
                           format == FileFormat::pbm || format == FileFormat::hdr)) {
    throw UsageError(fmt::format("{} cannot be --lossless; choose a --format such as png or webp",
                                 traits_of(format).title));
  }
}

void check_fits(FileFormat format, Size size, int frames) {
  const FormatTraits& traits = traits_of(format);
  if (frames > 1 && !traits.has_frames) {
    throw Error(fmt::format("the file has {} frames, but {} is written with one; pick one with "
                            "--frame, or use --format gif, webp or tiff",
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
  writer_ = codec_for(format).create({std::move(sink), format, options, sequence});
}

Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;
Encoder::~Encoder() = default;

std::size_t Encoder::memory_bytes(FileFormat format, Shape shape, const EncodeOptions& options,
                                  int frames) {
  const std::size_t pixels = shape.size.pixels();
  const std::size_t streaming = (std::size_t{3} << 20) + 32 * shape.row_bytes();
  // The bytes per pixel are the libraries' measured peaks on photographs, rounded up.
  switch (format) {
  case FileFormat::jpeg:
    return streaming + (jpeg_holds_coefficients(options) ? 2 * shape.bytes() : 0);
  case FileFormat::webp:
    return streaming + shape.bytes() + pixels * (options.lossless ? 32 + 2 * frames : 10 + frames);
  case FileFormat::gif:
    return streaming + shape.bytes() + pixels;
  case FileFormat::heic:
  case FileFormat::avif:
    return (std::size_t{32} << 20) + (options.lossless ? 14 : 10) * shape.bytes();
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

void Encoder::begin(const Frame& frame) {
  const FormatTraits& traits = traits_of(format_);
  const auto [size, pixels] = frame.shape;
  if (rows_left_ > 0 || frames_begun_ >= sequence_.frames) {
    throw Error("the encoder expects no new frame");
  }
  check_fits(format_, size);
  if (pixels != storable_format(format_, pixels)) {
    throw Error(fmt::format("{} cannot hold {} pixels", traits.title, to_string(pixels)));
  }
  if (!can_keep(frame.colour, format_, pixels)) {
    throw Error(fmt::format("{} {} cannot hold this colour profile; convert to sRGB first",
                            to_string(pixels), traits.title));
  }
  if (frames_begun_ > 0 && format_ != FileFormat::tiff) {
    if (size != shape_.size) {
      throw Error(fmt::format("the frames differ in size, which {} cannot hold; pick one with "
                              "--frame, or use --format tiff",
                              traits.title));
    }
    if (colour_to_write(frame.colour, format_, pixels) != writer_->frame.colour) {
      throw Error("the frames differ in colour profile; pick one with --frame");
    }
  }

  Frame& written = writer_->frame;
  written = {.shape = frame.shape, .delay_ms = frame.delay_ms};
  written.colour = colour_to_write(frame.colour, format_, pixels);
  if (options_.keep_metadata && traits.has_metadata) {
    written.exif = corrected_exif(frame.exif, size);
    written.xmp = corrected_xmp(frame.xmp, size);
    written.density = frame.density;
    if (written.density && orientation_of(frame.orientation).transposes) {
      std::swap(written.density->across, written.density->down);
    }
    written.notes = frame.notes;
    std::erase_if(written.notes, [&](const Note& note) { return note.format != format_; });
  }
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
  if (count > 0) {
    writer_->write(rows, shape_.size.height - rows_left_);
    rows_left_ -= count;
  }
}

void Encoder::write_planes(const std::array<View, 3>& planes) {
  const Shape whole{shape_.size, {1}};
  const Shape half{{(whole.size.width + 1) / 2, (whole.size.height + 1) / 2}, {1}};
  const Shape chroma = planes[1].shape;
  if (format_ != FileFormat::jpeg || shape_.format.channels != 3 || rows_left_ == 0 ||
      rows_left_ != shape_.size.height || planes[0].shape != whole || planes[2].shape != chroma ||
      chroma != (options_.halves_chroma() ? half : whole)) {
    throw Error("these planes do not make up the frame");
  }
  writer_->write_planes(planes);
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
