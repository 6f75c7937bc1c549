#include "codec/backend.hpp"
#include "codec/colour.hpp"

#include <fmt/core.h>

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

/// Viewers ignore a profile made for other channels, such as an RGB profile in a grey JPEG.
void drop_unfit_profile(Frame& frame) {
  if (profile_colours(frame.colour.icc) != frame.shape.format.colours()) {
    frame.colour.icc.clear();
  }
}

} // namespace

Decoder::Decoder(const Source& source, const std::filesystem::path& name)
    : format_(recognise_format(source, name)), reader_(codec_for(format_).open(source, format_)) {
  drop_unfit_profile(reader_->frame);
}

Decoder::Decoder(const std::filesystem::path& path) : Decoder(Source::open(path), path) {}

Decoder::Decoder(Decoder&&) noexcept = default;
Decoder& Decoder::operator=(Decoder&&) noexcept = default;
Decoder::~Decoder() = default;

const Sequence& Decoder::sequence() const { return reader_->sequence; }
const Frame& Decoder::frame() const { return reader_->frame; }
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
  if (to_srgb_) {
    reader_->frame.colour = to_srgb_->source();
    to_srgb_.reset();
  }
  reader_->seek(index);
  drop_unfit_profile(reader_->frame);
  index_ = index;
  next_row_ = 0;
}

void Decoder::fit_colour_to(FileFormat target, Format stored) {
  if (!can_keep(frame().colour, target, stored)) {
    convert_to_srgb();
  }
}

void Decoder::convert_to_srgb() {
  if (!is_plain_srgb(frame().colour)) {
    to_srgb_ = std::make_unique<SrgbConverter>(frame().colour, frame().shape.format);
    reader_->frame.colour = {};
  }
}

int Decoder::reduce(int most) { return reader_->reduce(most); }

void Decoder::read(MutableView rows) {
  const auto [width, count] = rows.shape.size;
  const Shape& shape = frame().shape;
  if (rows.shape.format != shape.format || width != shape.size.width || count < 0 ||
      count > shape.size.height - next_row_) {
    throw Error("the rows asked for are not the frame's next rows");
  }
  if (reader_->is_truncated) {
    throw_truncated();
  }
  if (count == 0) {
    return;
  }
  reader_->read(rows, next_row_);
  next_row_ += count;
  if (to_srgb_) {
    to_srgb_->convert(rows);
  }
}

Image Decoder::read_image() {
  Image image(frame().shape);
  read(image.view());
  return image;
}

bool Decoder::has_planes() const {
  return reader_->has_planes() && (!to_srgb_ || to_srgb_->changes_nothing());
}

std::array<Plane, 3> Decoder::read_planes(bool finer_chroma) {
  if (!has_planes() || next_row_ != 0) {
    throw Error("this frame cannot be read as planes");
  }
  next_row_ = frame().shape.size.height;
  return reader_->read_planes(finer_chroma);
}

} // namespace texel
