#pragma once

#include "codec/backend.hpp"

#include <openjpeg.h>

#include <algorithm>
#include <thread>

namespace texel {

using Jp2Image = Owned<opj_image_t, opj_image_destroy>;
using Jp2Stream = Owned<opj_stream_t, opj_stream_destroy>;

/// OpenJPEG's constructors fail only for want of memory.
template <typename Object> Object* jp2_allocated(Object* object) {
  if (object == nullptr) {
    throw std::bad_alloc();
  }
  return object;
}

/// OpenJPEG's encoder or decoder, with the first error that it reported.
class Jp2Codec {
public:
  explicit Jp2Codec(opj_codec_t* codec) : codec_(jp2_allocated(codec)) {
    const auto keep_first = [](const char* message, void* error) {
      if (auto& text = *static_cast<std::array<char, 256>*>(error); text[0] == 0) {
        const std::string_view lines = message;
        lines.substr(0, lines.find('\n')).copy(text.data(), text.size() - 1);
      }
    };
    opj_set_error_handler(codec, keep_first, &error_);
  }
  Jp2Codec(const Jp2Codec&) = delete;
  Jp2Codec& operator=(const Jp2Codec&) = delete;

  opj_codec_t* get() const { return codec_.get(); }
  std::string_view error() const { return error_[0] != 0 ? error_.data() : "OpenJPEG failed"; }

  /// Only a few, since a batch has a file on every core. If none start, the caller's does the work.
  void use_threads() const {
    opj_codec_set_threads(get(),
                          std::min(static_cast<int>(std::thread::hardware_concurrency()), 4));
  }

private:
  std::array<char, 256> error_{};
  Owned<opj_codec_t, opj_destroy_codec> codec_;
};

} // namespace texel
