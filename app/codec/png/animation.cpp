// libpng does not read APNG, so each frame is rewrapped as a PNG of its own.

#include "codec/canvas.hpp"
#include "codec/png/chunks.hpp"
#include "codec/png/png.hpp"
#include "codec/samples.hpp"

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

/// Both have straight alpha.
template <typename Sample> void draw_over(View source, MutableView target) {
  const Format format = source.shape.format;
  const double opaque = white_level(format.depth);
  const int alpha = format.colours();
  for (int y = 0; y < source.shape.size.height; ++y) {
    const auto front = samples_of<Sample>(source, y);
    const auto back = samples_of<Sample>(target, y);
    for (std::size_t x = 0; x < front.size(); x += format.channels) {
      const double front_weight = front[x + alpha];
      if (front_weight == 0) {
        continue;
      }
      const double back_weight = back[x + alpha] * (1 - front_weight / opaque);
      const double weight = front_weight + back_weight;
      for (std::size_t i = x; i < x + alpha; ++i) {
        back[i] = std::lround((front[i] * front_weight + back[i] * back_weight) / weight);
      }
      back[x + alpha] = std::lround(weight);
    }
  }
}

class ApngReader final : public CanvasReader {
public:
  ApngReader(const Source& source, const std::vector<PngChunk>& chunks) : source_(source) {
    frame.shape = open_png_pixels(source, true)->frame.shape;
    std::vector<Patch> patches;
    std::uint64_t announced_frames = 0;
    for (const PngChunk& chunk : chunks) {
      if (chunk.type == "IHDR") {
        header_ = read_chunk(source, chunk);
      } else if (chunk.type == "PLTE" || chunk.type == "tRNS") {
        append_chunk(palette_chunks_, chunk.type, read_chunk(source, chunk));
        has_transparent_colours_ |= chunk.type == "tRNS";
      } else if (chunk.type == "acTL") {
        const Bytes control = read_chunk(source, chunk);
        announced_frames = big_endian(control, 0, 4);
        sequence.plays = static_cast<int>(big_endian(control, 4, 4) & 0x7fffffff);
      } else if (chunk.type == "fcTL") {
        const Bytes control = read_chunk(source, chunk);
        patches.push_back(parse_control(control));
        stored_.push_back({chunk.end(), big_endian(control, 25, 1) != 0});
      }
    }
    is_truncated = chunks.back().type != "IEND" && patches.size() < announced_frames;
    for (PngChunk chunk = chunks.front(); chunk.type != "fcTL";
         chunk = chunk_at(source, chunk.end())) {
      if (chunk.type == "IDAT") {
        frame.parts.push_back({"a still picture for viewers that do not animate"});
        break;
      }
    }
    if (!may_show_transparency(patches)) {
      frame.shape.format.channels = frame.shape.format.colours();
    }
    set_patches(std::move(patches));
  }

private:
  struct StoredFrame {
    std::uint64_t offset = 0;
    bool blends = false;
  };

  bool may_show_transparency(std::span<const Patch> patches) const {
    const bool stores_alpha = (big_endian(header_, 9, 1) & 4) != 0;
    return stores_alpha || has_transparent_colours_ || patches[0].area.size() != frame.shape.size ||
           patches[0].disposal == Disposal::restore ||
           std::ranges::count(patches, Disposal::clear, &Patch::disposal) > 0;
  }

  Patch parse_control(ByteSpan control) const {
    const auto field = [&](std::size_t offset, int count) {
      return static_cast<std::int64_t>(big_endian(control, offset, count));
    };
    const Size size = checked_size(field(4, 4), field(8, 4));
    if (field(12, 4) + size.width > frame.shape.size.width ||
        field(16, 4) + size.height > frame.shape.size.height || field(24, 1) > 2) {
      throw_damaged("PNG", "a frame lies outside the image or has an unknown disposal");
    }
    const std::int64_t per_second = field(22, 2) != 0 ? field(22, 2) : 100;
    return {
        {static_cast<int>(field(12, 4)), static_cast<int>(field(16, 4)), size.width, size.height},
        static_cast<Disposal>(field(24, 1)),
        played_delay(1000.0 * field(20, 2) / per_second)};
  }

  Bytes rewrap(const StoredFrame& stored, Size size) const {
    Bytes header;
    append_big_endian(header, size.width, 4);
    append_big_endian(header, size.height, 4);
    append(header, slice(header_, 8, 5));
    Bytes file = copy_of(bytes_of(png_signature));
    append_chunk(file, "IHDR", header);
    append(file, palette_chunks_);
    PngChunk chunk;
    for (std::uint64_t offset = stored.offset;
         offset + 8 <= source_.size() && chunk.type != "fcTL" && chunk.type != "IEND";
         offset = chunk.end()) {
      chunk = chunk_at(source_, offset);
      if (chunk.holds_pixels()) {
        const Bytes data = read_chunk(source_, chunk);
        const std::size_t sequence_number = chunk.type == "fdAT" ? 4 : 0;
        append_chunk(file, "IDAT", slice(data, sequence_number, data.size() - sequence_number));
      }
    }
    append_chunk(file, "IEND", {});
    return file;
  }

  void draw(int index, MutableView area) override {
    const StoredFrame& stored = stored_.at(index);
    const auto reader = open_png_pixels(Source::from_bytes(rewrap(stored, area.shape.size)), true);
    if (!stored.blends) {
      reader->read(area, 0);
      return;
    }
    Image patch(area.shape);
    reader->read(patch.view(), 0);
    with_sample_type(area.shape.format.depth,
                     [&]<typename Sample>(Sample) { draw_over<Sample>(patch.view(), area); });
  }

  Source source_;
  Bytes header_;
  Bytes palette_chunks_;
  bool has_transparent_colours_ = false;
  std::vector<StoredFrame> stored_;
};

} // namespace

std::unique_ptr<Reader> open_png_animation(const Source& source,
                                           const std::vector<PngChunk>& chunks) {
  return std::make_unique<ApngReader>(source, chunks);
}

} // namespace texel
