#include "batch/loading.hpp"

#include "batch/frame_conversion.hpp"
#include "batch/trimming.hpp"

namespace texel::batch {
namespace {

class MemoryRecipient final : public Recipient {
public:
  explicit MemoryRecipient(const RoomFor& room_for) : room_for_(room_for) {}

  void begin(const Frame& frame, std::vector<Image> /*extras*/) override {
    room_ = room_for_(frame.shape);
  }
  void write(View rows) override {
    copy_pixels(rows, room_.rows(filled_, rows.shape.size.height));
    filled_ += rows.shape.size.height;
  }
  void pull(int /*rows*/, const RowReader& read) override { read(room_); }
  std::uint64_t commit() override { return room_.shape.bytes(); }

private:
  const RoomFor& room_for_;
  MutableView room_;
  int filled_ = 0;
};

} // namespace

void load_frame(const Job& job, const Context& context, const RoomFor& room_for) {
  Recipe recipe = context.request.recipe;
  Decoder decoder = open_decoder(job, recipe);
  check_single_frame(decoder, recipe.frame);
  if (recipe.pipelines.front().needs_pixels()) {
    recipe.pipelines = measure_trims(job, recipe.frame.value_or(0), context, {});
  }
  const Target target{.format = FileFormat::tiff, .is_memory = true};
  check_frame(decoder, recipe, context);
  const Reading reading = reading_for(decoder.frame(), target, recipe);
  set_up_reading(decoder, reading);
  check_extras_fit(job, recipe.frame.value_or(0), decoder, target, context);

  const Pipeline& asked = recipe.pipelines.front();
  std::vector<Leg> legs;
  legs.emplace_back(0, asked, target,
                    Route(asked, decoder.frame(), target, recipe, reading.recoding));
  FileResult unused;
  MemoryRecipient recipient(room_for);
  FrameConversion(context, decoder, std::move(legs), {}, unused)
      .run([&](const Leg& /*leg*/) -> Recipient& { return recipient; });
}

} // namespace texel::batch
