#pragma once

#include "codec/backend.hpp"
#include "codec/callback.hpp"

#include <tiffio.h>

namespace texel {

/// A file open in libtiff, whose errors become exceptions.
class TiffFile {
public:
  explicit TiffFile(const Source& source);
  /// The sink's descriptor must be an empty file that can be read too. `mode` is libtiff's.
  TiffFile(Sink sink, const char* mode);
  /// Writes into `memory`, which must be empty.
  TiffFile(Bytes& memory, const char* mode);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  TIFF* get() const { return tiff_.get(); }
  /// Throws what libtiff has reported if its call failed, or if it made pixels up.
  void check(bool succeeded);
  /// Adds bytes of our own to the end of the file.
  void append_raw(ByteSpan bytes);

  template <typename Value> Value field(ttag_t tag, Value otherwise = {}) const {
    TIFFGetFieldDefaulted(get(), tag, &otherwise);
    return otherwise;
  }
  ByteSpan blob(ttag_t tag) const;
  template <typename... Values> void set(ttag_t tag, Values... values) {
    check(TIFFSetField(get(), tag, values...) != 0);
  }

private:
  void open(const char* mode);
  tmsize_t read(void* target, tmsize_t count);
  void write(ByteSpan bytes);

  std::optional<Source> source_;
  Sink sink_;
  Bytes* memory_ = nullptr;
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
  CallbackError fatal_error_;
  bool ran_past_end_ = false;
  std::array<char, 256> last_message_{};
  Owned<TIFF, TIFFCleanup> tiff_;
};

} // namespace texel
