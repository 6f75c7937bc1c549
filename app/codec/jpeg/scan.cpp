#include "codec/jpeg/scan.hpp"

#include "codec/jpeg/segments.hpp"

#include <algorithm>
#include <cstring>

namespace texel {
namespace {

class Unstuffer {
public:
  Unstuffer(const Source& source, std::uint64_t offset) : cursor_(source, offset) {}

  ScanPiece read(std::span<std::uint8_t> room) {
    using enum ScanPiece::Next;
    std::size_t filled = 0;
    while (filled < room.size()) {
      if (!has_more()) {
        return {filled, irregular};
      }
      const ByteSpan piece = rest_.first(std::min(rest_.size(), room.size() - filled));
      const std::size_t plain = std::min(text_of(piece).find('\xff'), piece.size());
      std::memcpy(room.data() + filled, piece.data(), plain);
      filled += plain;
      rest_ = rest_.subspan(plain);
      if (plain == piece.size()) {
        continue;
      }
      int run = 0; // A marker may follow any number of 0xff.
      for (; has_more() && rest_.front() == 0xff; run = std::min(run + 1, 2)) {
        rest_ = rest_.subspan(1);
      }
      const int code = has_more() ? rest_.front() : -1;
      rest_ = rest_.subspan(rest_.empty() ? 0 : 1);
      if (code != 0 || run > 1) {
        return {filled, code == JPEG_RST0 + restarts_++ % 8 ? restart
                        : code == marker::end_of_image      ? end
                                                            : irregular};
      }
      room[filled++] = 0xff;
    }
    return {filled, more};
  }

private:
  bool has_more() {
    if (rest_.empty() && !cursor_.at_end()) {
      rest_ = cursor_.take();
    }
    return !rest_.empty();
  }

  SourceCursor cursor_;
  ByteSpan rest_;
  int restarts_ = 0;
};

template <typename Table, std::size_t Count>
const Table* table_at(Table* const (&tables)[Count], int index) { // NOLINT(*-c-arrays)
  return static_cast<std::size_t>(index) < Count ? tables[index] : nullptr;
}

HuffmanTable huffman_table_of(const JHUFF_TBL& table) {
  HuffmanTable copy;
  std::copy_n(table.bits + 1, copy.counts.size(), copy.counts.begin());
  std::ranges::copy(table.huffval, copy.symbols.begin());
  return copy;
}

bool has_usual_chroma(const JpegScan& scan) {
  const Size luma = scan.components[0].blocks;
  const Size chroma = scan.components[1].blocks;
  const auto is_usual = [](int own, int other) { return own == other || 2 * own == other; };
  // libjpeg does not interpolate between so few columns.
  constexpr int least_width = 5;
  return chroma == scan.components[2].blocks && is_usual(chroma.width, luma.width) &&
         is_usual(chroma.height, luma.height) && scan.size.width >= least_width &&
         luma.pixels() + 2 * chroma.pixels() <= D_MAX_BLOCKS_IN_MCU;
}

} // namespace

std::optional<JpegScan> scan_of(jpeg_decompress_struct& info, const Source& source,
                                std::uint64_t offset) {
  const bool is_grey = info.jpeg_color_space == JCS_GRAYSCALE;
  if (jpeg_has_multiple_scans(&info) || info.arith_code || info.data_precision != 8 ||
      (!is_grey && info.jpeg_color_space != JCS_YCbCr)) {
    return std::nullopt;
  }
  JpegScan scan{.size = checked_size(info.image_width, info.image_height),
                .restart_interval = static_cast<int>(info.restart_interval),
                .most_bytes = source.size() - offset};
  for (int c = 0; c < info.num_components; ++c) {
    const jpeg_component_info& own = info.comp_info[c];
    const JQUANT_TBL* quantisers = table_at(info.quant_tbl_ptrs, own.quant_tbl_no);
    const JHUFF_TBL* dc = table_at(info.dc_huff_tbl_ptrs, own.dc_tbl_no);
    const JHUFF_TBL* ac = table_at(info.ac_huff_tbl_ptrs, own.ac_tbl_no);
    if (info.cur_comp_info[c] != &own || quantisers == nullptr || dc == nullptr || ac == nullptr) {
      return std::nullopt;
    }
    scan.components.push_back({is_grey ? Size{1, 1} : Size{own.h_samp_factor, own.v_samp_factor},
                               std::to_array(quantisers->quantval), huffman_table_of(*dc),
                               huffman_table_of(*ac)});
  }
  scan.read = std::bind_front(&Unstuffer::read, std::make_shared<Unstuffer>(source, offset));
  return is_grey || has_usual_chroma(scan) ? std::optional(std::move(scan)) : std::nullopt;
}

} // namespace texel
