#pragma once

#include "batch/context.hpp"
#include "batch/result.hpp"
#include "compute/jpeg_decoder.hpp"

namespace texel::batch {

/// The scan of a JPEG that the kernels are to decode, while so many files have a core each.
std::optional<JpegScan> scan_for_kernels(const Decoder& decoder, const Recipe& recipe,
                                         int files_at_once);

/// Reads the pixels of a decoder's current frame: by the kernels if it is a JPEG that they decode,
/// and from where they give up by its codec.
class PixelReader {
public:
  /// `record`, if given, learns which of them did.
  PixelReader(Decoder& decoder, const Context& context, Decoding* record);

  /// Besides the rows asked for.
  std::size_t memory_bytes() const { return memory_bytes_; }

  /// Whether the kernels are to decode the next rows.
  bool has_kernels() const { return scan_ || kernels_; }

  /// As `Decoder::read`.
  void read(MutableView rows);
  /// The whole frame, unless it has to pass through the host. `read` then gives it.
  std::optional<DeviceImage> read_on_device();
  /// After `read_on_device`: `read` is to give the frame once more, from its codec.
  void start_again();

private:
  JpegDecoder* kernels();
  void note(Decoding::Jpeg decoder);
  bool keep_on(bool succeeded);

  Decoder& decoder_;
  const Context& context_;
  Decoding* record_;
  std::optional<JpegScan> scan_;
  std::size_t memory_bytes_;
  std::optional<JpegDecoder> kernels_;
};

} // namespace texel::batch
