#pragma once

// Builds and launches ordinary OpenCL kernels, about which nothing is known beforehand.

#include <texel/device.hpp>
#include <texel/pipeline.hpp>
#include <texel/profile.hpp>

#include <functional>
#include <variant>

namespace texel::workshop {

struct Parameter {
  enum class Space : std::uint8_t { value, global, constant, local };

  std::string name;
  std::string type; ///< As declared, without qualifiers or `*`: "uchar4", "image2d_t".
  Space space = Space::value;
  bool is_read_only = false;
};

struct Signature {
  std::string name;
  std::vector<Parameter> parameters{};
  Size required_group{}; ///< 0x0 if it has none.
  std::size_t most_items = 0;
  std::size_t local_bytes = 0; ///< Its variables', without its arguments'.
};

struct Program;
struct Memory;

/// How the samples of an image object reach a kernel.
enum class Reading : std::uint8_t { floats, unsigned_levels, signed_levels };

struct LocalBytes {
  std::size_t count = 0;
};
struct Sampler {
  Edge edge = Edge::clamp; ///< Repeating and mirroring make coordinates run from 0 to 1.
  bool interpolates = false;
};
using Bytes = std::vector<std::byte>;
using Value = std::variant<Bytes, std::shared_ptr<const Memory>, LocalBytes, Sampler>;

/// One trip to the device.
struct Trip {
  std::shared_ptr<const Program> program;
  std::string kernel;
  std::vector<Value> values{};
  Size range{};
  Size group{};         ///< 0x0 leaves it to the driver.
  bool is_flat = false; ///< The range and the group have one dimension, of as many items.
  std::shared_ptr<const Memory> source{};
  std::span<const std::byte> upload{};
  std::shared_ptr<const Memory> result{};
  std::span<std::byte> download{};
};

/// A context and a queue on one device.
class Workshop {
public:
  explicit Workshop(const Device& device);

  /// Throws a UsageError with the compiler's log.
  std::shared_ptr<const Program> build(const std::string& text,
                                       const std::string& options = {}) const;
  std::vector<Signature> kernels_of(const Program& program) const;

  /// If `storage` is given, the device uses that memory.
  std::shared_ptr<const Memory> buffer(std::size_t bytes,
                                       std::shared_ptr<std::byte> storage = {}) const;
  /// Throws an UnsupportedError if the device lacks the format or the size.
  std::shared_ptr<const Memory> image(Shape shape, Reading reading) const;
  void write(const Memory& memory, std::span<const std::byte> bytes) const;

  /// Sets the arguments. The function makes the trip, waits, and appends its commands.
  std::function<void(Profile&)> prepare(const Trip& trip) const;

private:
  struct State;
  std::shared_ptr<const State> state_;
};

} // namespace texel::workshop
