#pragma once

#include <texel/image.hpp>
#include <texel/names.hpp>

#include <string>

namespace texel {

/// How pixels are stored on the device.
enum class Layout : std::uint8_t {
  automatic,
  image,         ///< An RGBA image object at the source's depth.
  image_half,    ///< An RGBA image object of 16-bit floats.
  image_float,   ///< An RGBA image object of floats.
  buffer,        ///< A buffer packed as the source is.
  buffer_rgba,   ///< A buffer of four samples per pixel at the source's depth.
  buffer_float4, ///< A buffer of four floats per pixel.
  planar,        ///< A buffer with a plane per channel at the source's depth.
};
template <> struct Names<Layout> {
  static constexpr std::string_view what = "layout";
  static constexpr std::array<std::string_view, 8> names = {
      "auto",   "image",       "image-half",    "image-float",
      "buffer", "buffer-rgba", "buffer-float4", "planar"};
};

constexpr bool is_image(Layout layout) {
  return layout == Layout::image || layout == Layout::image_half || layout == Layout::image_float;
}

/// Who interpolates and handles edges: the kernel's own code, or an image sampler.
enum class Sampling : std::uint8_t { automatic, manual, sampler };
template <> struct Names<Sampling> {
  static constexpr std::string_view what = "sampling";
  static constexpr std::array<std::string_view, 3> names = {"auto", "manual", "sampler"};
};

/// How the work is divided.
enum class Schedule : std::uint8_t {
  automatic,
  pixel, ///< A work-item per pixel.
  tile,  ///< A work-group shares its source pixels through local memory.
  strip, ///< A work-item per core, on wide vectors.
};
template <> struct Names<Schedule> {
  static constexpr std::string_view what = "schedule";
  static constexpr std::array<std::string_view, 4> names = {"auto", "pixel", "tile", "strip"};
};

/// The parts that are named run as named, or the run throws an UnsupportedError.
struct Variant {
  Layout layout = Layout::automatic;
  Sampling sampling = Sampling::automatic;
  Schedule schedule = Schedule::automatic;
  Size work_group{}; ///< For the pixel and tile schedules; 0x0 lets texel choose.

  bool operator==(const Variant&) const = default;
};

/// Every device can run every operation in this way.
constexpr Variant plain_variant{Layout::buffer, Sampling::manual, Schedule::pixel};

/// Why no device can run the parts that are named together; empty if one can.
std::string contradiction_in(const Variant& variant);

std::string to_string(const Variant& variant); ///< "image/sampler/pixel"

} // namespace texel
