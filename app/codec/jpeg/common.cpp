#include "codec/jpeg/common.hpp"

#include "codec/samples.hpp"

#include <fmt/core.h>

#include <jerror.h>

#include <algorithm>

namespace texel {
namespace {

// Exceptions unwind through libjpeg as its own longjmp would: all it allocates is in its pools.
[[noreturn]] void throw_jpeg_error(j_common_ptr info) {
  const int code = info->err->msg_code;
  if (code == JERR_OUT_OF_MEMORY) {
    throw std::bad_alloc();
  }
  if (code == JERR_BAD_PRECISION) {
    throw Error(fmt::format("{}-bit JPEG is not supported", info->err->msg_parm.i[0]));
  }
  if (code == JWRN_HIT_MARKER) {
    throw_damaged("JPEG", "the pixel data is truncated");
  }
  std::array<char, JMSG_LENGTH_MAX> message{};
  info->err->format_message(info, message.data());
  if (code == JERR_SOF_UNSUPPORTED || !info->is_decompressor) {
    throw Error(message.data());
  }
  throw_damaged("JPEG", message.data());
}

void judge_jpeg_message(j_common_ptr info, int level) {
  // Cameras and phones commit these in files whose pixels are whole.
  constexpr std::array harmless = {JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM,
                                   JWRN_NOT_SEQUENTIAL, JWRN_BOGUS_ICC};
  if (level < 0 && std::ranges::count(harmless, info->err->msg_code) == 0) {
    throw_jpeg_error(info);
  }
}

/// Each scan is a pass over the whole image, so a small file of thousands could take hours.
void limit_jpeg_scans(j_common_ptr info) {
  if (reinterpret_cast<j_decompress_ptr>(info)->input_scan_number > 256) {
    throw_damaged("JPEG", "it has more than 256 scans");
  }
}

} // namespace

jpeg_error_mgr* throwing_jpeg_errors(jpeg_error_mgr& manager) {
  jpeg_std_error(&manager);
  manager.error_exit = throw_jpeg_error;
  manager.emit_message = judge_jpeg_message;
  return &manager;
}

JpegInput::JpegInput(const Source& source) : jpeg_source_mgr{}, source_(source), cursor_(source) {
  init_source = term_source = [](j_decompress_ptr) {};
  resync_to_restart = jpeg_resync_to_restart;
  fill_input_buffer = [](j_decompress_ptr reading) -> boolean {
    auto& self = *static_cast<JpegInput*>(reading->src);
    // libjpeg warns if it meets this end marker before it has every block of a Huffman scan.
    const bool may_end = reading->input_scan_number > 0 && !reading->arith_code && !self.ran_out_;
    self.ran_out_ = self.cursor_.at_end();
    const ByteSpan piece = self.ran_out_ && may_end ? bytes_of("\xff\xd9") : self.cursor_.take();
    self.next_input_byte = piece.data();
    self.bytes_in_buffer = piece.size();
    return TRUE;
  };
  skip_input_data = [](j_decompress_ptr reading, long count) {
    auto& self = *static_cast<JpegInput*>(reading->src);
    self.cursor_.seek(self.offset() + std::max(count, 0L));
    self.bytes_in_buffer = 0;
  };
  progress_.progress_monitor = limit_jpeg_scans;
  jpeg_create_decompress(&info);
  info.src = this;
  info.progress = &progress_;
  save_jpeg_metadata(info);
  jpeg_read_header(&info, TRUE);
}

std::uint64_t JpegInput::offset() const {
  return cursor_.offset() - (ran_out_ ? 0 : bytes_in_buffer);
}

void JpegInput::check_complete() {
  // Without an end marker, whole scans may be missing.
  for (int c = 0; ran_out_ && c < info.num_components; ++c) {
    const auto is_final = [](int missing_bits) { return missing_bits == 0; };
    if (info.comp_info[c].quant_table == nullptr ||
        (info.progressive_mode && !std::ranges::all_of(info.coef_bits[c], is_final))) {
      throw_truncated();
    }
  }
  // A download that stopped leaves zeros up to the file's length, and zeros decode as blocks.
  constexpr std::uint64_t look_back = 24;
  const Bytes last = source_.read(offset() - look_back,
                                  std::min(2 * look_back, source_.size() - offset() + look_back));
  if (!contains(last, "\xff\xd9") &&
      std::ranges::count(ByteSpan(last).first(look_back), 0) == look_back) {
    throw_damaged("JPEG", "the pixel data is truncated");
  }
}

} // namespace texel
