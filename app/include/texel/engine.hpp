#pragma once

#include <texel/device.hpp>
#include <texel/image.hpp>
#include <texel/pipeline.hpp>
#include <texel/profile.hpp>
#include <texel/variant.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace texel {

struct RunOptions {
  Variant variant{};
  Profile* profile = nullptr; ///< If set, receives every command of the run.
};

/// In the image's own sample values.
struct ChannelStatistics {
  double minimum = 0;
  double maximum = 0;
  double mean = 0;
};

struct Difference {
  double largest_error = 0; ///< In the images' own sample values.
  double psnr = 0;          ///< In decibels; infinite for equal images.
  std::int64_t differing_pixels = 0;
};

/// Fills the view with the next rows of the source, from the top down.
using RowReader = std::function<void(MutableView rows)>;
/// Takes the next rows of the result, from the top down.
using RowWriter = std::function<void(View rows)>;

/// An image that stays on the device that it was uploaded to.
class DeviceImage {
  friend class Engine;
  friend class JpegDecoder;
  struct State;
  explicit DeviceImage(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// Runs pipelines on one OpenCL device. Threads may share an engine.
class Engine {
public:
  /// Takes the device that `find_device(selector)` gives.
  explicit Engine(const std::string& selector = {});
  /// Takes a listed device. Lowering its limits, or `has_images`, makes the engine keep to them.
  explicit Engine(const Device& device);
  Engine(Engine&&) noexcept;
  Engine& operator=(Engine&&) noexcept;
  ~Engine();

  const Device& device() const;

  /// An image in the memory that the device transfers fastest, which for a GPU with memory of its
  /// own is pinned. Past a limit it is ordinary memory. It may outlive the engine.
  Image allocate(Shape shape) const;

  /// As `pipeline.result_shape`, but it runs as much as a trim needs to be measured.
  Shape result_shape(const Pipeline& pipeline, View source, const RunOptions& options = {}) const;

  /// `result` must have the `result_shape`, and may overlap `source`.
  void run(const Pipeline& pipeline, View source, MutableView result,
           const RunOptions& options = {}) const;
  /// The result comes from `allocate`.
  Image run(const Pipeline& pipeline, View source, const RunOptions& options = {}) const;

  /// Gives the pixels of `run` while holding only the rows that the operations need. The source
  /// is always read to its end.
  void stream(const Pipeline& pipeline, Shape source, const RowReader& read, const RowWriter& write,
              const RunOptions& options = {}) const;
  /// Feeds several pipelines, each with its writer, from one reading of the source.
  void stream(std::span<const Pipeline> pipelines, Shape source, const RowReader& read,
              std::span<const RowWriter> writers, const RunOptions& options = {}) const;

  // These need no device. They count a trim as keeping everything.
  /// The memory that `run` would hold, besides its source and result.
  static std::size_t run_bytes(const Pipeline& pipeline, Shape source);
  /// The host memory that `stream` would hold.
  static std::size_t stream_bytes(const Pipeline& pipeline, Shape source);
  static std::size_t stream_bytes(std::span<const Pipeline> pipelines, Shape source);

  /// Keeps an image on the device for many runs, which all use its layout.
  DeviceImage upload(View source, Layout layout = Layout::automatic) const;
  void run(const Pipeline& pipeline, const DeviceImage& source, MutableView result,
           const RunOptions& options = {}) const;

  /// Builds the programs that `run` would need, so that another thread can decode meanwhile.
  void prepare(const Pipeline& pipeline, Shape source, const Variant& variant = {}) const;
  /// The OpenCL C text of each program that `run` would build.
  std::vector<std::string> program_sources(const Pipeline& pipeline, Shape source,
                                           const Variant& variant = {}) const;

  /// What `trim` would keep; nothing for a blank image.
  std::optional<Rect> content_bounds(View image, double tolerance,
                                     const RunOptions& options = {}) const;
  /// The same for a pipeline's result, which is streamed.
  std::optional<Rect> content_bounds(const Pipeline& pipeline, Shape source, const RowReader& read,
                                     double tolerance, const RunOptions& options = {}) const;

  std::vector<ChannelStatistics> statistics(View image) const;
  /// Compares two images of one shape. `map`, if given, receives 8-bit grey: each pixel's largest
  /// error in 8-bit levels, rounded up.
  Difference difference(View first, View second, Image* map = nullptr) const;

private:
  friend class JpegDecoder;
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace texel
