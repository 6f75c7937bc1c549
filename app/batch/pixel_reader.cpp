#include "batch/pixel_reader.hpp"

#include "plan/choice.hpp"

namespace texel::batch {
namespace {

/// Under a low limit on memory, the kernels take smaller bites.
JpegLimits limits_within(const MemoryBudget& memory) {
  const JpegLimits usual;
  return {std::min(usual.scan_bytes, memory.limit() / 32),
          std::min(usual.plane_bytes, memory.limit() / 8)};
}

} // namespace

std::optional<JpegScan> scan_for_kernels(const Decoder& decoder, const Recipe& recipe,
                                         int files_at_once) {
  // The device takes one file at a time, and a small one cannot keep many cores busy. Its launches
  // take as long as libjpeg does for about this many pixels.
  constexpr std::int64_t pixels_of_launches = 1 << 16;
  constexpr int few_cores = 4;
  const bool would_queue = files_at_once > few_cores &&
                           decoder.frame().shape.size.pixels() < pixels_of_launches * files_at_once;
  return recipe.exact || would_queue ? std::nullopt : decoder.jpeg_scan();
}

PixelReader::PixelReader(Decoder& decoder, const Context& context, Decoding* record)
    : decoder_(decoder), context_(context), record_(record),
      scan_(scan_for_kernels(decoder, context.request.recipe, context.files_at_once)),
      memory_bytes_(
          decoder.memory_bytes() +
          (scan_ ? JpegDecoder::memory_bytes(*scan_, limits_within(context.memory)) : 0)) {
  if (decoder.format() == FileFormat::jpeg) {
    note(scan_ ? Decoding::Jpeg::kernels : Decoding::Jpeg::libjpeg);
  }
}

void PixelReader::note(Decoding::Jpeg decoder) {
  if (record_ != nullptr) {
    record_->jpeg = decoder;
  }
}

JpegDecoder* PixelReader::kernels() {
  // A CPU that cannot run strips would take a GPU's schedule, and be many times slower than
  // libjpeg.
  if (scan_ && !context_.engine.get().device().is_gpu &&
      !runs_strips(context_.engine.get().device())) {
    scan_.reset();
    note(Decoding::Jpeg::libjpeg);
  }
  if (scan_) {
    kernels_.emplace(context_.engine.get(), *std::exchange(scan_, {}),
                     record_ != nullptr && context_.records_tasks ? &record_->profile : nullptr,
                     limits_within(context_.memory));
  }
  return kernels_ ? &*kernels_ : nullptr;
}

bool PixelReader::keep_on(bool succeeded) {
  if (!succeeded) {
    kernels_.reset();
    note(Decoding::Jpeg::irregular);
  }
  return succeeded;
}

void PixelReader::read(MutableView rows) {
  decoder_.read(rows, [this](MutableView stored) {
    return kernels() != nullptr && keep_on(kernels()->read(stored));
  });
}

std::optional<DeviceImage> PixelReader::read_on_device() {
  if (decoder_.converts_samples() || kernels() == nullptr) {
    return std::nullopt;
  }
  std::optional<DeviceImage> image = kernels()->read_on_device();
  keep_on(image.has_value());
  return image;
}

void PixelReader::start_again() {
  kernels_.reset();
  note(Decoding::Jpeg::libjpeg);
}

} // namespace texel::batch
