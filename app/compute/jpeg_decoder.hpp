#pragma once

#include "core/jpeg_scan.hpp"

#include <texel/engine.hpp>

namespace texel {

/// How much of a file a JpegDecoder holds at once.
struct JpegLimits {
  std::size_t scan_bytes = std::size_t{8} << 20;
  std::size_t plane_bytes = std::size_t{32} << 20;
};

/// Decodes a scan in kernels, to the pixels that libjpeg gives. It gives up on anything irregular,
/// and on a device without room, and can then only be destroyed. The rows that it gave are right.
class JpegDecoder {
public:
  JpegDecoder(const Engine& engine, JpegScan scan, Profile* profile = nullptr,
              JpegLimits limits = {});
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder();

  /// The most that it holds, on the host and the device together.
  static std::size_t memory_bytes(const JpegScan& scan, JpegLimits limits = {});

  /// Builds its program.
  static void prepare(const Engine& engine);

  /// Fills the view with the next rows.
  [[nodiscard]] bool read(MutableView rows);
  /// The whole image, which never leaves the device.
  std::optional<DeviceImage> read_on_device();

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace texel
