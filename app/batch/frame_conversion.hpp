#pragma once

#include "batch/pixel_reader.hpp"
#include "batch/recipient.hpp"

namespace texel::batch {

/// What one output makes of a frame.
struct Leg {
  std::size_t output; ///< Among the job's.
  Pipeline asked;
  Target target;
  Route route;
};

/// Takes a decoder's current frame through the device to the recipients of its outputs. An output's
/// pixels do not depend on which others there are.
class FrameConversion {
public:
  /// It is first asked for once pixels are due.
  using RecipientOf = std::function<Recipient&(const Leg&)>;

  /// The decoder is set up for the legs' routes. No pixels are read yet.
  FrameConversion(const Context& context, Decoder& decoder, std::vector<Leg> legs,
                  const RunOptions& device, FileResult& file);

  const std::vector<Leg>& legs() const { return legs_; }
  /// Where memory is too short for all legs at once, keeps the first and returns the others.
  std::vector<Leg> shed_legs();

  void run(const RecipientOf& recipient_of);

private:
  /// Legs whose pixels are the same, as one width's are in two formats.
  using Branch = std::vector<std::size_t>;

  void plan();
  bool gains_from_bands();
  std::optional<DeviceImage> read_on_device();
  Pipeline extra_pipeline(const Leg& leg) const;

  Recipient& begin(const RecipientOf& recipient_of, const Leg& leg, std::vector<Image> extras = {});
  void run_transcoded(const RecipientOf& recipient_of);
  void run_pulled(const RecipientOf& recipient_of);
  void run_whole(const RecipientOf& recipient_of);
  void run_streamed(const RecipientOf& recipient_of);

  const Context& context_;
  Decoder& decoder_;
  std::vector<Leg> legs_;
  RunOptions device_;
  PhaseTimes& times_;
  PixelReader reader_;
  std::optional<std::vector<FilePart>> moved_parts_; ///< For a leg that replaces the input.

  // As `plan` has worked them out.
  std::vector<Branch> branches_;
  std::vector<Pipeline> pipelines_; ///< Of the branches.
  std::size_t extras_ = 0;
  std::size_t whole_bytes_ = 0;
  std::size_t streamed_bytes_ = 0;
  bool must_stream_ = false;
  bool is_pulled_ =
      false; ///< The one leg takes the pixels as they are decoded, into its own memory.
};

} // namespace texel::batch
