#include "batch/size_cap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace texel::batch {
namespace {

class CappedFile final : public FileRecipient {
public:
  CappedFile(const Delivery& delivery, const Target& target, Coding coding, Sequence sequence,
             std::uint64_t max_bytes)
      : FileRecipient(delivery), target_(target), coding_(std::move(coding)), sequence_(sequence),
        max_bytes_(max_bytes) {}

  void begin(const Frame& frame, std::vector<Image> extras) override {
    frames_.emplace_back(frame, Image(frame.shape), std::move(extras));
    rows_held_ = 0;
  }

  // The search runs here, while the frame's memory is claimed.
  void write(View rows) override {
    Image& pixels = frames_.back().pixels;
    copy_pixels(rows, pixels.view().rows(rows_held_, rows.shape.size.height));
    rows_held_ += rows.shape.size.height;
    if (rows_held_ == pixels.shape().size.height && std::ssize(frames_) == sequence_.frames) {
      search();
      frames_.clear();
      file().sink().write(std::exchange(best_, {}));
    }
  }

  void finish() override {
    if (file().length() == 0) {
      throw Error(fmt::format("{} would take {} bytes even at quality 1, and --max-bytes is {}; "
                              "make it smaller, or keep less metadata",
                              path(), last_bytes_, max_bytes_));
    }
  }

private:
  struct HeldFrame {
    Frame frame;
    Image pixels;
    std::vector<Image> extras;
  };

  /// Keeps the file if it fits.
  std::uint64_t encode(std::optional<int> quality) {
    EncodeOptions options = target_.encoding;
    options.quality = quality;
    Bytes bytes;
    Encoder encoder(Sink::to_bytes(bytes), target_.format, options, sequence_);
    for (const auto& [frame, pixels, extras] : frames_) {
      std::vector<Image> copies;
      copies.reserve(extras.size());
      for (const Image& extra : extras) {
        copies.push_back(Image::copy_of(extra.view()));
      }
      encoder.begin(frame, std::move(copies));
      encoder.write(pixels.view());
    }
    encoder.finish();
    last_bytes_ = bytes.size();
    if (last_bytes_ <= max_bytes_) {
      best_ = std::move(bytes);
    }
    return last_bytes_;
  }

  void search() {
    // Nothing is gained above a source's own coding, which may be lossless or have its own tables.
    const bool has_own =
        !target_.encoding.quality && (coding_.lossless || target_.encoding.replaces_source);
    if (has_own && encode(std::nullopt) <= max_bytes_) {
      return;
    }
    const int ceiling =
        target_.encoding.quality.value_or(has_own && !coding_.lossless ? coding_.quality : 100);
    highest_quality_within(max_bytes_, ceiling, [this](int quality) { return encode(quality); });
  }

  Target target_;
  Coding coding_;
  Sequence sequence_;
  std::uint64_t max_bytes_;
  std::vector<HeldFrame> frames_;
  int rows_held_ = 0;
  Bytes best_;
  std::uint64_t last_bytes_ = 0;
};

} // namespace

int highest_quality_within(std::uint64_t limit, int ceiling,
                           const std::function<std::uint64_t(int quality)>& bytes_at) {
  // Encoders' steps shrink in proportion to the distance from 100 or a little more, and a file
  // grows as a power of them. So a line through two tries, on logarithmic axes, mostly finds the
  // answer.
  constexpr double vanishing_quality = 105;
  constexpr int guided_tries = 5;
  struct Try {
    double fineness;
    double excess;
  };
  std::vector<Try> tries;
  int fitting = 0;
  int too_large = ceiling + 1;
  for (int quality = ceiling; too_large - fitting > 1;) {
    const std::uint64_t bytes = bytes_at(quality);
    (bytes <= limit ? fitting : too_large) = quality;
    const Try last{-std::log(vanishing_quality - quality), std::log(1.0 * bytes / limit)};
    const double slope = tries.empty() ? 1
                                       : (last.excess - tries.back().excess) /
                                             (last.fineness - tries.back().fineness);
    tries.push_back(last);
    const double guess = slope > 0 && std::ssize(tries) < guided_tries
                             ? vanishing_quality - std::exp(last.excess / slope - last.fineness)
                             : (fitting + too_large) / 2.0;
    quality = static_cast<int>(std::max(fitting + 1.0, std::min(guess, too_large - 1.0)));
  }
  return fitting;
}

std::unique_ptr<Recipient> open_capped_file(const Delivery& delivery, const Target& target,
                                            const Coding& coding, Sequence sequence,
                                            std::uint64_t max_bytes) {
  return std::make_unique<CappedFile>(delivery, target, coding, sequence, max_bytes);
}

} // namespace texel::batch
