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

} // namespace

jpeg_error_mgr* throwing_jpeg_errors(jpeg_error_mgr& manager) {
  jpeg_std_error(&manager);
  manager.error_exit = throw_jpeg_error;
  manager.emit_message = judge_jpeg_message;
  return &manager;
}

BlockRows::BlockRows(const std::array<Size, 3>& sizes) {
  for (int c = 0; c < 3; ++c) {
    planes_[c] = Image({sizes[c], {1}});
    for (int y = 0; y < sizes[c].height; ++y) {
      rows_[c].push_back(samples_of(plane(c), y).data());
    }
    tops_[c] = rows_[c].data();
  }
}

} // namespace texel
