#include "compare/program/element.hpp"

#include "core/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace texel::compare {
namespace {

constexpr std::array<std::string_view, 11> scalar_names = {
    "uchar", "char", "ushort", "short", "uint", "int", "ulong", "long", "half", "float", "double"};

/// Calls `work` with a value of the host's type for a scalar.
template <typename Work> void with_type_of(Scalar scalar, const Work& work) {
  const std::tuple<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                   std::int32_t, std::uint64_t, std::int64_t, _Float16, float, double>
      zeros{};
  int index = 0;
  std::apply([&](auto... zero) { ((Scalar(index++) == scalar ? work(zero) : void()), ...); },
             zeros);
}

/// The place in a Pixel of a stored channel.
std::size_t lane_in(Encoding encoding, int channel) {
  return encoding.channels == 2 && channel == 1 ? 3 : channel;
}

} // namespace

std::size_t bytes_of(Scalar scalar) {
  std::size_t bytes = 0;
  with_type_of(scalar, [&bytes](auto zero) { bytes = sizeof zero; });
  return bytes;
}

std::string to_string(Element element) {
  return std::string(scalar_names.at(std::to_underlying(element.scalar))) +
         (element.lanes > 1 ? std::to_string(element.lanes) : "");
}

std::optional<Element> element_named(std::string_view type) {
  const std::string name = replaced(std::string(type), "unsigned ", "u");
  for (std::size_t scalar = 0; scalar < scalar_names.size(); ++scalar) {
    for (const int lanes : {1, 2, 3, 4, 8, 16}) {
      if (const Element element{Scalar(scalar), lanes}; to_string(element) == name) {
        return element;
      }
    }
  }
  return std::nullopt;
}

std::optional<workshop::Bytes> packed(Scalar scalar, std::span<const double> numbers) {
  workshop::Bytes bytes(numbers.size() * bytes_of(scalar));
  bool fits = true;
  with_type_of(scalar, [&]<typename Type>(Type value) {
    std::byte* next = bytes.data();
    for (const double number : numbers) {
      if constexpr (std::is_integral_v<Type>) {
        using Limits = std::numeric_limits<Type>;
        fits = fits && number == std::floor(number) && number >= Limits::min() &&
               number < std::ldexp(1, Limits::digits);
      }
      value = static_cast<Type>(fits ? number : 0);
      std::memcpy(next, &value, sizeof value);
      next += sizeof value;
    }
  });
  return fits ? std::optional(std::move(bytes)) : std::nullopt;
}

Depth Encoding::depth() const {
  return white == 1 ? Depth::f32 : white == white_level(Depth::u16) ? Depth::u16 : Depth::u8;
}

std::optional<Encoding> encoding_behind(Element element, std::optional<int> channels) {
  if (element.lanes > 4) {
    return std::nullopt;
  }
  if (element == Element{Scalar::u32} && channels.value_or(4) == 4) {
    return Encoding{}; // Four bytes in a word, as many samples of GPU vendors have it.
  }
  const int count = element.lanes > 1 ? element.lanes : channels.value_or(1);
  const Scalar scalar = element.scalar == Scalar::i8 ? Scalar::u8 : element.scalar;
  return Encoding{
      scalar, count, element.lanes > 1 ? element.stored_lanes() : count,
      !element.is_whole() ? 1 : white_level(scalar == Scalar::u16 ? Depth::u16 : Depth::u8)};
}

Encoding encoding_of(Format format) {
  constexpr std::array scalars = {Scalar::u8, Scalar::u16, Scalar::f32};
  return {scalars.at(std::to_underlying(format.depth)), format.channels, format.channels,
          white_level(format.depth)};
}

workshop::Bytes encoded(const reference::Picture& picture, Encoding encoding) {
  workshop::Bytes bytes(picture.pixels.size() * encoding.pixel_bytes());
  with_type_of(encoding.scalar, [&]<typename Type>(Type sample) {
    std::byte* next = bytes.data();
    for (const reference::Pixel& pixel : picture.pixels) {
      for (int channel = 0; channel < encoding.step; ++channel, next += sizeof sample) {
        const double value = pixel[lane_in(encoding, channel)];
        sample = static_cast<Type>(
            encoding.white == 1 ? value : std::round(std::clamp(value, 0.0, 1.0) * encoding.white));
        std::memcpy(next, &sample, sizeof sample);
      }
    }
  });
  return bytes;
}

reference::Picture decoded(std::span<const std::byte> bytes, Size size, Encoding encoding) {
  reference::Picture picture(Shape{size, {encoding.channels, encoding.depth()}});
  with_type_of(encoding.scalar, [&](auto sample) {
    const std::byte* next = bytes.data();
    for (reference::Pixel& pixel : picture.pixels) {
      pixel[3] = 1;
      for (int channel = 0; channel < encoding.channels; ++channel) {
        std::memcpy(&sample, next + channel * sizeof sample, sizeof sample);
        pixel[lane_in(encoding, channel)] = static_cast<double>(sample) / encoding.white;
      }
      if (encoding.channels < 3) {
        pixel[1] = pixel[2] = pixel[0];
      }
      next += encoding.pixel_bytes();
    }
  });
  return picture;
}

} // namespace texel::compare
