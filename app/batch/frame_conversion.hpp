#pragma once

#include "batch/context.hpp"
#include "batch/pixel_reader.hpp"
#include "batch/route.hpp"

namespace texel::batch {

/// Takes a decoder's current frame through the device to the encoders of its outputs.
class FrameConversion {
public:
  /// The encoder of an output, by its pipeline's index. It is first asked for once pixels are due.
  using EncoderOf = std::function<Encoder&(std::size_t)>;

  /// Checks the limits and sets the decoder up, reading no pixels. `wanted` indexes the recipe's
  /// pipelines; an output's pixels do not depend on which others are wanted.
  FrameConversion(const Context& context, const Recipe& recipe, Decoder& decoder,
                  const Target& target, std::vector<std::size_t> wanted);

  Size result_size(std::size_t output) const { return routes_.at(output).result().shape.size; }

  /// Whether memory is too short for several outputs at once, so that each should decode it anew.
  bool wants_separate_passes() const;

  /// `device` is given to every run of the engine.
  void run(const EncoderOf& encoder_of, const RunOptions& device, FileResult& file);

private:
  std::size_t codec_bytes() const;
  std::size_t image_bytes() const;
  std::size_t whole_bytes() const;
  std::size_t streamed_bytes() const;
  std::vector<Pipeline> wanted_pipelines() const;
  bool streams() const { return extras() == 0 && !fits_whole(); }
  bool fits_whole() const;
  bool gains_from_bands(const PixelReader& reader, PhaseTimes& times) const;
  std::optional<DeviceImage> read_on_device(PixelReader& reader) const;
  std::size_t extras() const { return routes_.front().result().extras.size(); }
  Pipeline extra_pipeline(std::size_t output) const;

  void complete_results(const RunOptions& device, PhaseTimes& times);
  Encoder& begin(const EncoderOf& encoder_of, std::size_t output, PhaseTimes& times,
                 std::vector<Image> extras = {}) const;
  void run_transcoded(const EncoderOf& encoder_of, PhaseTimes& times);
  void run_whole(PixelReader& reader, const EncoderOf& encoder_of, const RunOptions& device,
                 PhaseTimes& times);
  void run_streamed(PixelReader& reader, const EncoderOf& encoder_of, const RunOptions& device,
                    PhaseTimes& times);

  const Context& context_;
  const Recipe& recipe_;
  Decoder& decoder_;
  Target target_;
  std::vector<std::size_t> wanted_;
  std::vector<Route> routes_;
  std::vector<Frame> results_; ///< Of the routes, with what only the device can work out.
};

} // namespace texel::batch
