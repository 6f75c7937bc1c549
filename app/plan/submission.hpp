#pragma once

#include "plan/pass.hpp"
#include "plan/storage.hpp"
#include "plan/tuning.hpp"

#include <texel/device.hpp>
#include <texel/profile.hpp>

#include <span>
#include <variant>

namespace texel {

namespace argument {

/// Three kernel arguments: the memory, its pitch and its size.
struct SurfaceId {
  std::size_t index = 0;
};
struct Value {
  std::vector<std::byte> bytes;
  bool is_float = false;
};
/// A read-only buffer.
struct Constants {
  std::vector<std::byte> bytes;
  int cube_side = 0; ///< If set, it is a 3D image object of four floats instead.
};
struct LocalMemory {
  std::size_t bytes = 0;
};
/// The device's memory for strips and large medians, which every launch reuses.
struct Scratch {
  std::size_t bytes = 0;
};
/// The buffer that measuring kernels fill and per-pixel steps then read.
struct Measurements {};

template <typename Element> std::vector<std::byte> bytes_of(std::span<const Element> elements) {
  const auto bytes = std::as_bytes(elements);
  return {bytes.begin(), bytes.end()};
}

/// A scalar, or with several values of one type an OpenCL vector.
template <typename First, typename... Rest> Value value(First first, Rest... rest) {
  return {bytes_of<First>(std::array<First, 1 + sizeof...(Rest)>{first, rest...}),
          std::is_floating_point_v<First>};
}

template <typename Element> Constants constants(const std::vector<Element>& elements) {
  return {bytes_of<Element>(elements)};
}

} // namespace argument

/// The start of the scratch memory, which must be zero before the first launch.
constexpr std::size_t scratch_header_bytes = 256;

using argument::SurfaceId;
struct Argument {
  std::string_view name; ///< The kernel's own for it, which a test compares.
  std::variant<SurfaceId, argument::Value, argument::Constants, argument::LocalMemory,
               argument::Scratch, argument::Measurements>
      value;
};

/// One call of a kernel.
struct Launch {
  Stage stage = Stage::kernel;
  std::string label;
  Variant variant; ///< Its work-group is the local size.
  std::string program;
  std::string_view kernel = "run";
  std::vector<Argument> arguments{};
  Size range{};          ///< A whole number of work-groups.
  Size slice{};          ///< If set, the range is enqueued in slices of this size, with offsets.
  std::size_t bytes = 0; ///< The least that it reads plus writes.
  bool starts_measuring = false;
  bool has_users_code = false;
};

/// The slices of a launch's range, in the order that they are enqueued.
std::vector<Rect> slices_of(const Launch& launch);

/// Everything that a device does for one call, decided without one.
struct Submission {
  std::vector<Surface> surfaces;
  std::vector<SurfaceId> inputs{};  ///< The source, and then each layer or other image.
  std::vector<SurfaceId> between{}; ///< Those that lie between two launches of a pass.
  std::optional<SurfaceId> output{};
  std::vector<Launch> launches{};
  std::size_t measurements_bytes = 0;

  SurfaceId add_surface(Surface surface) {
    surfaces.push_back(surface);
    return {surfaces.size() - 1};
  }
  const Surface& operator[](SurfaceId id) const { return surfaces[id.index]; }
};

struct Constraints {
  const Device& device;
  Variant variant{};
  bool source_on_device = false;  ///< It is in the variant's layout already.
  bool result_on_device = false;  ///< It stays in the variant's layout.
  const Tuning* tuning = nullptr; ///< For the parts that `variant` leaves automatic.
};

// Each throws an UnsupportedError if the variant cannot run.

/// Whole images through a chain of passes. With none, it only changes the layout.
Submission plan_chain(std::span<const Pass> passes, Shape source, const Constraints& request);
/// One section of one pass. If the pass measures, the measurements must be there already.
Submission plan_section(const Pass& pass, Section section, const Constraints& request);
/// Adds a piece of an image to the measurements. `Measure::range` leaves four minima, maxima and
/// sums.
Submission plan_measuring(const Pass& pass, Rect piece, const Constraints& request);
/// Measures how far the pixels that differ from a second input, of one pixel, reach to each side.
Submission plan_bounds(Shape source, double tolerance, const Constraints& request);
/// Two inputs. Without an output, the measurements are the range of each pixel's largest error,
/// squared errors and whether it differs; with one, it is the map of errors.
Submission plan_difference(Shape shape, bool draws_map, const Device& device);

/// Whether the device can hold the submission's surfaces.
bool fits(const Submission& submission, const Device& device);

} // namespace texel
