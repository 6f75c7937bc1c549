#include "codec/backend.hpp"
#include "codec/colour.hpp"
#include "codec/exif.hpp"
#include "codec/palette.hpp"
#include "codec/samples.hpp"
#include "codec/xmp.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace texel {
namespace {

FileFormat recognise_format(const Source& source, const std::filesystem::path& name) {
  if (source.size() == 0) {
    throw Error("the file is empty");
  }
  const std::optional<FileFormat> format = detect_format(source);
  // A TGA can start as an icon does.
  if (!format && format_of_extension(name) == FileFormat::tga) {
    return FileFormat::tga;
  }
  if (const std::string_view kind = unread_image_kind(source, name); !kind.empty()) {
    throw Error(fmt::format("texel does not read {}", kind));
  }
  if (!format) {
    throw Error("not an image in a format that texel reads");
  }
  return *format;
}

/// A view of narrower pixels at the end of each row, which can then be widened where they lie.
MutableView row_ends(MutableView rows, Format format) {
  const Shape shape{rows.shape.size, format};
  return {rows.data + (rows.shape.row_bytes() - shape.row_bytes()), shape, rows.stride};
}

} // namespace

Decoder::Decoder(const Source& source, const std::filesystem::path& name)
    : source_(source), format_(recognise_format(source, name)),
      reader_(codec_for(format_).open(source, format_)) {
  adopt_frame();
}

Decoder::Decoder(const std::filesystem::path& path) : Decoder(Source::open(path), path) {}

Decoder::Decoder(Decoder&&) noexcept = default;
Decoder& Decoder::operator=(Decoder&&) noexcept = default;
Decoder::~Decoder() = default;

void Decoder::adopt_frame() {
  frame_ = reader_->frame;
  frame_.coding.format = format_;
  frame_.shape.format = frame_.is_indexed ? format_of(frame_.coding.palette) : frame_.shape.format;
  frame_.is_indexed = false;
  if (reader_->is_narrow_range && !frame_.coding.palette.empty()) {
    expand_narrow_range(row_of(frame_.coding.palette));
  }
  // Viewers ignore a profile that is broken or made for other channels, such as RGB for grey.
  if (Bytes& icc = frame_.colour.icc;
      !icc.empty() && profile_colours(icc) != frame_.shape.format.colours()) {
    if (profile_colours(icc) == 0) {
      frame_.parts.push_back({"a damaged colour profile", FilePart::Kind::damaged});
    }
    icc.clear();
  }
  if (frame_.colour == ColourSpace{} && frame_.shape.format.colours() == 3 &&
      exif_says_adobe_rgb(frame_.exif)) {
    frame_.colour.icc = adobe_rgb_profile();
  }
  if (is_surveyed_) {
    survey_xmp(frame_);
  }
  to_srgb_.reset();
  keeps_values_ = false;
  value_depth_.reset();
  reader_->extras.clear();
}

const Sequence& Decoder::sequence() const { return reader_->sequence; }

std::size_t Decoder::memory_bytes() const { return reader_->memory_bytes; }

void Decoder::seek(int index) {
  if (index < 0 || index >= sequence().frames) {
    throw Error(fmt::format("there is no frame {}: the file has {}, and --frame counts from 0",
                            index, sequence().frames));
  }
  if (index == index_ && next_row_ == 0) {
    return;
  }
  if (index <= index_) {
    throw Error("a decoder cannot go back");
  }
  reader_->seek(index);
  adopt_frame();
  index_ = index;
  next_row_ = 0;
}

void Decoder::survey() {
  if (!std::exchange(is_surveyed_, true)) {
    reader_->survey();
    adopt_frame();
  }
}

void Decoder::check_whole() const {
  if (reader_->is_truncated) {
    throw_truncated();
  }
}

bool Decoder::hides_colour() const { return reader_->hides_colour; }

void Decoder::find_colour() {
  if (hides_colour()) {
    reader_->find_colour();
    adopt_frame();
  }
}

bool Decoder::convert_to_srgb(bool as_floats) {
  if (is_plain_srgb(frame_.colour)) {
    return false;
  }
  Format format = frame_.shape.format;
  format.depth = as_floats ? Depth::f32 : format.depth;
  const bool by_palette = reader_->frame.is_indexed && !as_floats;
  auto converter = std::make_unique<SrgbConverter>(std::exchange(frame_.colour, {}),
                                                   by_palette ? Format{4} : format);
  if (converter->changes_nothing()) {
    return false;
  }
  if (by_palette) {
    converter->convert(row_of(frame_.coding.palette));
  } else {
    to_srgb_ = std::move(converter);
    frame_.shape.format = format;
    frame_.coding.palette.clear();
    frame_.coding.maximum =
        frame_.coding.maximum > 1 && frame_.coding.maximum < 255 ? 0 : frame_.coding.maximum;
  }
  return true;
}

void Decoder::keep_indices() {
  frame_.is_indexed = true;
  frame_.shape.format = {1};
}

void Decoder::keep_values(std::optional<Depth> depth) {
  keeps_values_ = true;
  value_depth_ = depth;
}

void Decoder::keep_extras() {
  reader_->extras.resize(frame_.extras.size());
  for (Image& extra : reader_->extras) {
    extra = Image({frame_.shape.size, {1, reader_->frame.shape.format.depth}});
  }
}

std::vector<Image> Decoder::take_extras() {
  for (Image& extra : reader_->extras) {
    rescale_values(extra.view());
  }
  return std::exchange(reader_->extras, {});
}

void Decoder::rescale_values(MutableView rows) const {
  if (keeps_values_ && reader_->has_rounded) {
    throw Error(
        "it holds 32-bit integers that floats cannot hold exactly; --allow-loss rounds them");
  }
  if (!value_depth_) {
    return;
  }
  const Format format = rows.shape.format;
  const double unit = unit_of(reader_->frame.coding.type);
  const double white = white_level(*value_depth_);
  for (int y = 0; y < rows.shape.size.height; ++y) {
    const auto row = samples_of<float>(rows, y);
    for (std::size_t x = 0; x < row.size(); x += format.channels) {
      for (float& sample : row.subspan(x, format.colours())) {
        const double value = std::round(sample * unit);
        if (value_depth_ != Depth::f32 && (value < 0 || value > white)) {
          throw Error(fmt::format("it holds the value {}, but the output only 0 to {}; use a TIFF, "
                                  "--normalize to fit its range, or --allow-loss",
                                  value, white));
        }
        sample = static_cast<float>(value / white);
      }
    }
  }
}

void Decoder::read(MutableView rows, const OtherDecoder& other) {
  const auto [width, count] = rows.shape.size;
  const Shape& shape = frame_.shape;
  if (rows.shape.format != shape.format || width != shape.size.width || count < 0 ||
      count > shape.size.height - next_row_) {
    throw Error("the rows asked for are not the frame's next rows");
  }
  check_whole();
  if (count == 0) {
    return;
  }
  const Frame& stored = reader_->frame;
  const MutableView pixels = row_ends(rows, {shape.format.channels, stored.shape.format.depth});
  if (stored.is_indexed && !frame_.is_indexed) {
    const MutableView indices = row_ends(pixels, {1});
    reader_->read(indices, next_row_);
    expand_indices(indices, to_srgb_ ? stored.coding.palette : frame_.coding.palette, pixels);
  } else if (!other || !other(pixels)) {
    reader_->read(pixels, next_row_);
  }
  next_row_ += count;
  if (reader_->is_narrow_range && (!stored.is_indexed || to_srgb_)) {
    expand_narrow_range(pixels);
  }
  if (pixels.shape.format != shape.format) {
    widen_to_floats(pixels, rows);
  }
  rescale_values(rows);
  if (to_srgb_) {
    to_srgb_->convert(rows);
  }
}

Image Decoder::read_image() {
  Image image(frame_.shape);
  read(image.view());
  return image;
}

std::optional<JpegScan> Decoder::jpeg_scan() const { return reader_->jpeg_scan(); }

bool Decoder::can_transcode(int orientation) const {
  return !to_srgb_ && sequence().frames == 1 && reader_->can_transcode(orientation);
}

} // namespace texel
