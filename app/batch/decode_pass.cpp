#include "batch/decode_pass.hpp"

#include "batch/frame_conversion.hpp"
#include "batch/own_quality.hpp"
#include "batch/replacement.hpp"
#include "batch/trimming.hpp"
#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace texel::batch {
namespace {

class DecodePass {
public:
  DecodePass(const Job& job, const Context& context, std::vector<std::size_t> wanted,
             FileResult& result)
      : job_(job), context_(context), recipe_(context.request.recipe), wanted_(std::move(wanted)),
        result_(result),
        device_{recipe_.variant, context.records_tasks ? &result.profile : nullptr},
        decoder_(result.times.time(Phase::decode, [&] { return open_decoder(job, recipe_); })),
        is_paged_(job.outputs[wanted_.front()].page.has_value()),
        sequence_(recipe_.frame || is_paged_ ? Sequence{} : decoder_.sequence()),
        is_animated_(is_animation(decoder_)), replaces_(job.is_replaced_by(wanted_.front())) {
    result.size = upright_shape(decoder_.frame()).size;
    result.frames = recipe_.frame ? 1 : decoder_.sequence().frames;
    for (const std::size_t output : wanted_) {
      targets_.emplace(output, target_of(output));
    }
    if (recipe_.encoding.metadata != Kept::nothing || replaces_) {
      result.times.time(Phase::decode, [&] { decoder_.survey(); });
    }
  }

  std::vector<std::size_t> run() {
    if (replaces_ && !prepare_replacement()) {
      return {};
    }
    for (int frame = recipe_.frame.value_or(0); !wanted_.empty(); ++frame) {
      frame = job_.outputs[wanted_.front()].page.value_or(frame);
      const std::vector<std::size_t> due = outputs_of(frame);
      try {
        convert_frame(frame, due);
      } catch (const NoDeviceError&) {
        throw;
      } catch (const Error& error) {
        if (!is_paged_ || is_animated_) {
          throw;
        }
        // The later pages may be sound, but need a new decoder.
        for (const std::size_t output : outputs_of(frame)) {
          fail(output, error);
        }
        later_.append_range(std::exchange(wanted_, {}));
      }
    }
    std::ranges::sort(later_);
    return later_;
  }

private:
  Target target_of(std::size_t index) const {
    const Output& output = job_.outputs[index];
    Target target{output.format, recipe_.encoding, sequence_.frames, false, output.pyramid};
    target.encoding.replaces_source = replaces_;
    if (replaces_ && !recipe_.drops_metadata && target.encoding.metadata == Kept::nothing) {
      target.encoding.metadata = Kept::all;
    }
    if (output.pyramid == Pyramid::tiff) {
      target.encoding.pyramid_tile = recipe_.tile.value_or(256);
    }
    return target;
  }

  /// Those that are still wanted, and take this frame.
  std::vector<std::size_t> outputs_of(int frame) const {
    return {wanted_.begin(), std::ranges::find_if(wanted_, [&](std::size_t output) {
              return job_.outputs[output].page.value_or(frame) != frame;
            })};
  }

  void drop(std::size_t output) {
    std::erase(wanted_, output);
    open_.erase(output);
  }

  void fail(std::size_t output, const Error& error) {
    result_.outputs[output] = {job_.outputs[output].path, Status::failed, error.what()};
    drop(output);
  }

  /// It starts again from its first frame.
  void put_off(std::size_t output) {
    later_.push_back(output);
    drop(output);
  }

  /// For work whose failure leaves the other outputs sound.
  void for_output(std::size_t output, const std::function<void()>& work) {
    try {
      work();
    } catch (const NoDeviceError&) {
      throw;
    } catch (const Error& error) {
      fail(output, error);
    }
  }

  void convert_frame(int frame, const std::vector<std::size_t>& due) {
    result_.times.time(Phase::decode, [&] { decoder_.seek(frame); });
    std::vector<Leg> legs = plan_legs(frame, due);
    if (legs.empty() || context_.request.dry_run) {
      for (const Leg& leg : legs) {
        drop(leg.output);
      }
      return;
    }
    FrameConversion conversion(context_, decoder_, std::move(legs), device_, result_);
    for (const Leg& leg : conversion.shed_legs()) {
      put_off(leg.output);
    }
    conversion.run(std::bind_front(&DecodePass::recipient, this));
    if (sequence_.frames == 1 || frame + 1 == sequence_.frames) {
      for (const Leg& leg : conversion.legs()) {
        for_output(leg.output, [&] { commit(leg.output); });
      }
    }
  }

  /// Sets the decoder up as the first sound output needs it, and puts off those that it does not
  /// suit.
  std::vector<Leg> plan_legs(int frame, const std::vector<std::size_t>& due) {
    for (const FilePart& part : decoder_.frame().parts) {
      if (part.kind == FilePart::Kind::damaged) {
        add_once(result_.left_out, part.name);
      }
    }
    const Recipe& recipe = recipe_for(frame);
    check_frame(decoder_, recipe, context_);
    std::optional<Reading> reading;
    std::vector<std::size_t> suited;
    for (const std::size_t output : due) {
      for_output(output, [&] {
        const Target& target = targets_.at(output);
        check_options(target.format, target.encoding);
        const Reading own = reading_for(decoder_.frame(), target, recipe);
        if (own == reading.value_or(own)) {
          reading = own;
          suited.push_back(output);
        } else {
          put_off(output);
        }
      });
    }
    std::vector<Leg> legs;
    if (reading) {
      set_up_reading(decoder_, *reading);
    }
    for (const std::size_t output : suited) {
      for_output(output, [&] {
        const Target& target = targets_.at(output);
        const Pipeline& asked = recipe.pipelines[job_.outputs[output].pipeline];
        Route route(asked, decoder_.frame(), target, recipe, reading->recoding);
        check_fits(target, route.result().shape.size, recipe);
        check_extras_fit(job_, frame, decoder_, target, context_);
        if (!open_.contains(output)) {
          result_.outputs[output].size = route.result().shape.size;
        }
        legs.emplace_back(output, asked, target, std::move(route));
      });
    }
    return legs;
  }

  /// Returns false if the file is to stay as it is.
  bool prepare_replacement() {
    Target& target = targets_.at(wanted_.front());
    if (recipe_.to_srgb && decoder_.hides_colour()) {
      check_limits(decoder_, {.max_pixels = recipe_.max_pixels}, 0);
      const MemoryBudget::Claim claim(context_.memory, decoder_.memory_bytes());
      decoder_.find_colour();
    }
    const auto asked_of = [this](int frame) {
      return recipe_for(frame).pipelines[job_.outputs[wanted_.front()].pipeline];
    };
    const Verdict verdict = judge_replacement(job_, decoder_, asked_of, target, recipe_);
    target.transcodes = verdict.transcodes;
    if (!verdict.changes_file) {
      OutputResult& outcome = result_.outputs[wanted_.front()];
      outcome = {outcome.path, Status::unchanged, {}, result_.size, job_.version.bytes};
      return false;
    }
    if (!verdict.lost_parts.empty() && !recipe_.allows_loss) {
      throw Error(fmt::format(
          "left as it is, since replacing it would lose {}; use -o for a copy, or --allow-loss",
          listed(verdict.lost_parts)));
    }
    result_.left_out = verdict.lost_parts;
    const Coding& own = decoder_.frame().coding;
    if (own.lossy_bytes > 0 && !own.lossless && own.format == target.format &&
        !context_.request.dry_run &&
        !asks_to_requantise(
            own, {.quality = recipe_.encoding.quality, .lossless = recipe_.encoding.lossless}) &&
        !verdict.transcodes) {
      check_limits(decoder_, {.max_pixels = recipe_.max_pixels}, 0);
      target.encoding.quality = result_.times.time(Phase::encode, [&] {
        return own_quality(open_decoder(job_, recipe_), target.encoding, context_.memory);
      });
    }
    return true;
  }

  /// With its trims measured.
  const Recipe& recipe_for(int frame) {
    if (!recipe_.pipelines.front().needs_pixels()) {
      return recipe_;
    }
    const int first = recipe_.frame.value_or(0);
    const auto [found, is_new] = trimmed_.try_emplace(is_animated_ ? first : frame, recipe_);
    if (is_new) {
      found->second.pipelines = frame == first && !job_.trimmed.empty()
                                    ? job_.trimmed
                                    : result_.times.time(Phase::decode, [&] {
                                        return measure_trims(job_, frame, context_, device_);
                                      });
    }
    return found->second;
  }

  Recipient& recipient(const Leg& leg) {
    std::unique_ptr<Recipient>& opened = open_[leg.output];
    if (!opened) {
      const Destination& destination = context_.request.destination;
      const Delivery delivery{
          job_.outputs[leg.output].path, replace_rule(job_, destination, leg.output),
          replaces_ ? std::optional(job_.version) : std::nullopt,
          destination.keeps_dates ? std::optional(job_.version.modified_ns) : std::nullopt};
      opened = result_.times.time(Phase::write, [&] {
        return open_recipient(delivery, leg.target, leg.route, sequence_, context_);
      });
    }
    return *opened;
  }

  void commit(std::size_t output) {
    Recipient& recipient = *open_.at(output);
    OutputResult& outcome = result_.outputs[output];
    result_.times.time(Phase::encode, [&] { recipient.finish(); });
    result_.times.time(Phase::write, [&] {
      outcome.bytes = recipient.commit();
      drop(output);
    });
    outcome.status = Status::ok;
  }

  const Job& job_;
  const Context& context_;
  const Recipe& recipe_;
  std::vector<std::size_t> wanted_; ///< In the order of their pages.
  std::vector<std::size_t> later_;
  FileResult& result_;
  RunOptions device_;
  Decoder decoder_;
  bool is_paged_;
  Sequence sequence_; ///< Of each output.
  bool is_animated_;
  bool replaces_;
  std::map<std::size_t, Target> targets_;
  std::map<int, Recipe> trimmed_; ///< By frame.
  std::map<std::size_t, std::unique_ptr<Recipient>> open_;
};

} // namespace

Replace replace_rule(const Job& job, const Destination& destination, std::size_t output) {
  return job.is_replaced_by(output) || destination.existing == Existing::overwrite ||
                 destination.existing == Existing::update
             ? Replace::yes
             : Replace::never;
}

std::vector<std::size_t> run_decode_pass(const Job& job, const Context& context,
                                         std::vector<std::size_t> wanted, FileResult& result) {
  return DecodePass(job, context, std::move(wanted), result).run();
}

} // namespace texel::batch
