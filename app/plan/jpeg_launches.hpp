// The submissions that decode a JPEG's scan. They share one program, which suits every file.
#pragma once

#include "core/jpeg_scan.hpp"
#include "plan/submission.hpp"

namespace texel::jpeg {

/// As in kernels/jpeg/huffman.cl.
struct Stretch {
  std::array<std::int32_t, 4> before{};
  std::array<std::int32_t, 4> own{};
  std::uint32_t start = 0;
  std::uint32_t end = 0;
  std::uint32_t entry = 0;
  std::uint32_t exit = 0;
  std::uint32_t run_up = 0;
  std::int32_t head = 0;
  std::int32_t is_damaged = 0;
  std::int32_t unused = 0;

  int first_block() const { return before[3]; }
  std::int64_t end_block() const { return std::int64_t{before[3]} + own[3]; }
};

/// The kernels may read this far past a stretch: the longest MCU, or a round of steps.
constexpr std::size_t overrun_bytes = 4096;

/// A multiple of this many leaves no stream idle.
int stretches_at_once(const Device& device);

/// Adds stretches for the bits from `start` to `end`, at the first of which an MCU starts. `bytes`
/// is the length of all the data in hand.
void cut_stretches(std::vector<Stretch>& stretches, std::uint32_t start, std::uint32_t end,
                   bool starts_interval, std::size_t bytes, const Device& device);

/// The sizes of the first inputs of the next two submissions.
struct ScanInputs {
  Size data;
  Size tables;
  std::size_t stretches = 0;
};

/// From the stretches as they were cut, to the same with their MCUs found. `carried` is what comes
/// before the first.
Submission plan_counting(const ScanInputs& inputs, std::size_t bytes,
                         const std::array<std::int32_t, 4>& carried, const Device& device);

/// A plane for each component, as a ring of so many rows of MCUs.
std::vector<Surface> planes_for(const JpegScan& scan, int mcu_rows);

struct Range {
  int first = 0;
  int end = 0;
};

/// Takes three planes as well, and fills in their `mcus`.
Submission plan_decoding(const JpegScan& scan, const ScanInputs& inputs, int mcu_rows,
                         Range stretches, Range mcus, const Device& device);

/// From three planes to some rows of the image. Grey gives its one plane three times.
Submission plan_colouring(const JpegScan& scan, int mcu_rows, Range rows, const Device& device);

} // namespace texel::jpeg
