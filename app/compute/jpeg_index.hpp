#pragma once

#include "compute/runner.hpp"
#include "plan/jpeg_launches.hpp"

namespace texel::jpeg {

/// Some megabytes of a scan, and where each stretch's MCUs lie in them.
class ScanIndex {
public:
  ScanIndex(Runner& runner, const JpegScan& scan, std::size_t most_bytes, Profile* profile);

  static std::size_t memory_bytes(const JpegScan& scan, std::size_t most_bytes);

  /// Moves on to the next data. Returns false if anything about it is irregular.
  bool advance();

  /// One past the last MCU in hand.
  int end_mcu() const {
    return stretches_.empty()
               ? 0
               : static_cast<int>(stretches_.back().end_block() / scan_.mcu_blocks());
  }
  /// The same MCUs, or a few less so as to end with a whole round of stretches.
  Range in_whole_rounds(Range mcus) const;
  /// Those that have any of these MCUs.
  Range stretches_of(Range mcus) const;

  ScanInputs sizes() const;
  /// The data, the tables and the stretches.
  std::vector<RunInput> inputs() const;

private:
  /// A restart interval, or the whole scan, that ends in the data in hand.
  struct Ending {
    std::uint32_t byte = 0;
    std::size_t last_stretch = 0;
  };

  std::span<std::uint8_t> room();
  View data() const;
  void drop_indexed();
  bool read_more();
  bool cut();
  bool count();
  bool is_consistent();

  Runner& runner_;
  const JpegScan& scan_;
  Profile* profile_;
  std::shared_ptr<const Image> tables_;
  Image data_;
  std::size_t filled_ = 0;
  std::vector<Ending> endings_;
  bool has_end_ = false;
  std::vector<Stretch> stretches_;

  // Of the first MCU in hand.
  std::uint32_t first_bit_ = 0;
  bool starts_interval_ = true;
  std::array<std::int32_t, 4> carried_{};
  std::int64_t intervals_ended_ = 0;
};

/// Any values, for a kernel that takes them as one row of bytes.
template <typename Element> auto row_of_bytes(std::span<Element> elements) {
  using Byte = std::conditional_t<std::is_const_v<Element>, const std::byte, std::byte>;
  const auto bytes = static_cast<int>(elements.size_bytes());
  return BasicView<Byte>{reinterpret_cast<Byte*>(elements.data()), {{bytes, 1}, {1}}, bytes};
}

} // namespace texel::jpeg
