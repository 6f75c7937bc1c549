#include "codec/png/filters.hpp"

#include "codec/bytes.hpp"

#include <cstring>

namespace texel {
namespace {

// The compiler's own vectors, which become SSE2 or NEON.
using FilterLanes = std::int16_t __attribute__((vector_size(16)));
using FilterBytes = std::uint8_t __attribute__((vector_size(16)));
using FilterWords = std::uint32_t __attribute__((vector_size(16)));

/// `Value` is one sample, or FilterLanes of them.
template <PngFilter Filter, typename Value> Value predicted(Value left, Value above, Value corner) {
  if constexpr (Filter == PngFilter::sub) {
    return left;
  } else if constexpr (Filter == PngFilter::up) {
    return above;
  } else if constexpr (Filter == PngFilter::average) {
    return (left + above) >> 1;
  } else {
    const auto magnitude = [](Value value) -> Value {
      const Value negated = -value;
      return value > negated ? value : negated;
    };
    const Value from_left = magnitude(above - corner);
    const Value from_above = magnitude(left - corner);
    const Value from_corner = magnitude(left + (above - corner - corner));
    const Value from_other = from_above < from_corner ? from_above : from_corner;
    const Value other = from_above > from_corner ? corner : above;
    return from_left > from_other ? other : left;
  }
}

template <PngFilter Filter>
void subtract_prediction(PngRowLayout layout, const std::uint8_t* __restrict row,
                         const std::uint8_t* __restrict above, std::uint8_t* __restrict filtered) {
  const std::size_t step = layout.pixel_bytes;
  for (std::size_t i = 0; i < step; ++i) {
    filtered[i] = row[i] - predicted<Filter, std::int16_t>(0, above[i], 0);
  }
  for (std::size_t i = step; i < layout.bytes; ++i) {
    filtered[i] =
        row[i] - predicted<Filter, std::int16_t>(row[i - step], above[i], above[i - step]);
  }
}

FilterLanes load_lanes(const std::uint8_t* source, std::size_t count) {
  std::uint32_t word = 0;
  std::memcpy(&word, source, count);
  const auto bytes = reinterpret_cast<FilterBytes>(FilterWords{word});
  return reinterpret_cast<FilterLanes>(__builtin_shufflevector(
      bytes, FilterBytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

void store_lanes(FilterLanes lanes, std::uint8_t* target, std::size_t count) {
  const auto bytes = reinterpret_cast<FilterBytes>(lanes);
  const FilterBytes packed = __builtin_shufflevector(bytes, bytes, 0, 2, 4, 6, 8, 10, 12, 14, 16,
                                                     18, 20, 22, 24, 26, 28, 30);
  const std::uint32_t word = reinterpret_cast<FilterWords>(packed)[0];
  std::memcpy(target, &word, count);
}

/// Each pixel needs the one before it, so only its channels can go side by side.
template <PngFilter Filter>
void add_prediction(PngRowLayout layout, const std::uint8_t* filtered, const std::uint8_t* above,
                    std::uint8_t* row) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  FilterLanes left{};
  FilterLanes corner{};
  const auto restore = [&](std::size_t i, std::size_t count) __attribute__((always_inline)) {
    const FilterLanes upper = load_lanes(above + i, count);
    left = (load_lanes(filtered + i, count) + predicted<Filter>(left, upper, corner)) & 0xff;
    corner = upper;
    store_lanes(left, row + i, count);
  };
  // Moving four bytes is one instruction; the next pixel overwrites any that were too many.
  std::size_t i = 0;
  for (; i + 4 <= layout.bytes; i += layout.pixel_bytes) {
    restore(i, 4);
  }
  for (; i < layout.bytes; i += layout.pixel_bytes) {
    restore(i, layout.pixel_bytes);
  }
}

void add_row_above(std::size_t count, const std::uint8_t* __restrict filtered,
                   const std::uint8_t* __restrict above, std::uint8_t* __restrict row) {
  for (std::size_t i = 0; i < count; ++i) {
    row[i] = filtered[i] + above[i];
  }
}

} // namespace

void filter_png_row(PngFilter filter, PngRowLayout layout, const std::uint8_t* row,
                    const std::uint8_t* above, std::uint8_t* filtered) {
  switch (filter) {
  case PngFilter::sub:
    return subtract_prediction<PngFilter::sub>(layout, row, above, filtered);
  case PngFilter::up:
    return subtract_prediction<PngFilter::up>(layout, row, above, filtered);
  case PngFilter::average:
    return subtract_prediction<PngFilter::average>(layout, row, above, filtered);
  case PngFilter::paeth:
    return subtract_prediction<PngFilter::paeth>(layout, row, above, filtered);
  case PngFilter::none:
    std::memcpy(filtered, row, layout.bytes);
  }
}

void unfilter_png_row(PngFilter filter, PngRowLayout layout, const std::uint8_t* filtered,
                      const std::uint8_t* above, std::uint8_t* row) {
  switch (filter) {
  case PngFilter::none:
    std::memcpy(row, filtered, layout.bytes);
    return;
  case PngFilter::sub:
    return add_prediction<PngFilter::sub>(layout, filtered, above, row);
  case PngFilter::up:
    return add_row_above(layout.bytes, filtered, above, row);
  case PngFilter::average:
    return add_prediction<PngFilter::average>(layout, filtered, above, row);
  case PngFilter::paeth:
    return add_prediction<PngFilter::paeth>(layout, filtered, above, row);
  }
  throw_damaged("PNG", "a row has an unknown filter");
}

} // namespace texel
