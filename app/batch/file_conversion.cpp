#include "batch/file_conversion.hpp"

#include "batch/frame_conversion.hpp"
#include "batch/own_quality.hpp"
#include "batch/replacement.hpp"
#include "batch/trimming.hpp"
#include "platform/output_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace texel::batch {
namespace {

Replace replace_rule(const Job& job, const Destination& destination, std::size_t output) {
  return job.is_replaced_by(output) || destination.existing == Existing::overwrite ? Replace::yes
                                                                                   : Replace::never;
}

/// Settles an output that is there already, and leaves any other as planned.
OutputResult check_existing(const Job& job, const Destination& destination, std::size_t index) {
  const std::string& output = job.outputs[index];
  const FileStatus status = output == standard_stream ? FileStatus{} : file_status(output);
  if (status.exists() && status.kind != FileKind::regular) {
    return {output, Status::failed, output + " exists and is not a regular file"};
  }
  if (!status.exists() || replace_rule(job, destination, index) != Replace::never) {
    return {output};
  }
  if (destination.existing == Existing::skip) {
    return {.path = output, .status = Status::skipped, .bytes = status.bytes};
  }
  return {output, Status::failed, output + " exists; use --overwrite or --skip-existing"};
}

struct OpenOutput {
  OpenOutput(const std::string& path, Replace replace, FileFormat format,
             const EncodeOptions& options, Sequence sequence)
      : file(path, replace), encoder(file.sink(), format, options, sequence) {}

  OutputFile file;
  Encoder encoder;
};

Target target_of(const Job& job, const Recipe& recipe, std::size_t output) {
  Target target{job.format, recipe.encoding};
  target.encoding.replaces_source = job.is_replaced_by(output);
  target.encoding.keep_metadata |= job.is_replaced_by(output) && !recipe.drops_metadata;
  return target;
}

/// One decode of an input, for some of its outputs. One that replaces the input comes alone.
class DecodePass {
public:
  DecodePass(const Job& job, const Context& context, std::vector<std::size_t> wanted,
             FileResult& result)
      : job_(job), context_(context), recipe_(context.request.recipe), wanted_(std::move(wanted)),
        result_(result),
        device_{recipe_.variant, context.records_tasks ? &result.profile : nullptr},
        target_(target_of(job, recipe_, wanted_.front())),
        decoder_(result.times.time(Phase::decode, [&] { return open_decoder(job, recipe_); })),
        sequence_(recipe_.frame ? Sequence{} : decoder_.sequence()),
        is_animated_(is_animation(decoder_)) {
    result.size = upright_shape(decoder_.frame()).size;
    result.frames = target_.frames = sequence_.frames;
    if (target_.encoding.keep_metadata || target_.encoding.replaces_source) {
      result.times.time(Phase::decode, [&] { decoder_.survey(); });
    }
  }

  /// Does nothing and returns false if each output needs a pass of its own.
  bool run() {
    if (target_.encoding.replaces_source && !prepare_replacement()) {
      return true;
    }
    check_options(job_.format, recipe_.encoding);
    FrameConversion first = conversion_of_frame(recipe_.frame.value_or(0));
    for (const std::size_t output : wanted_) {
      result_.outputs[output].size = first.result_size(output);
    }
    if (context_.request.dry_run) {
      return true;
    }
    if (first.wants_separate_passes()) {
      return false;
    }
    const auto encoder_of = std::bind_front(&DecodePass::encoder, this);
    first.run(encoder_of, device_, result_);
    for (int frame = 1; frame < sequence_.frames; ++frame) {
      result_.times.time(Phase::decode, [&] { decoder_.seek(frame); });
      conversion_of_frame(frame).run(encoder_of, device_, result_);
    }
    for (const std::size_t output : wanted_) {
      commit(output);
    }
    return true;
  }

private:
  /// Returns false if the file is to stay as it is.
  bool prepare_replacement() {
    if (recipe_.to_srgb && decoder_.hides_colour()) {
      check_limits(decoder_, {.max_pixels = recipe_.max_pixels}, 0);
      const MemoryBudget::Claim claim(context_.memory, decoder_.memory_bytes());
      decoder_.find_colour();
    }
    const auto asked_of = [this](int frame) {
      return recipe_for(frame).pipelines[wanted_.front()];
    };
    const Verdict verdict = judge_replacement(job_, decoder_, asked_of, target_, recipe_);
    target_.transcodes = verdict.transcodes;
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
    if (own.lossy_bytes > 0 && !own.lossless && own.format == target_.format &&
        !context_.request.dry_run &&
        !asks_to_requantise(
            own, {.quality = recipe_.encoding.quality, .lossless = recipe_.encoding.lossless}) &&
        !verdict.transcodes) {
      check_limits(decoder_, {.max_pixels = recipe_.max_pixels}, 0);
      target_.encoding.quality = result_.times.time(Phase::encode, [&] {
        return own_quality(open_decoder(job_, recipe_), target_.encoding, context_.memory);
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

  FrameConversion conversion_of_frame(int index) {
    for (const FilePart& part : decoder_.frame().parts) {
      if (part.kind == FilePart::Kind::damaged) {
        add_once(result_.left_out, part.name);
      }
    }
    FrameConversion conversion(context_, recipe_for(index), decoder_, target_, wanted_);
    check_extras_fit(job_, index, decoder_, target_, context_);
    return conversion;
  }

  Encoder& encoder(std::size_t output) {
    const std::string& path = job_.outputs[output];
    const auto opened = result_.times.time(Phase::write, [&] {
      return open_.try_emplace(output, path,
                               replace_rule(job_, context_.request.destination, output),
                               job_.format, target_.encoding, sequence_);
    });
    return opened.first->second.encoder;
  }

  void commit(std::size_t index) {
    OpenOutput& output = open_.at(index);
    OutputResult& outcome = result_.outputs[index];
    const auto original = job_.is_replaced_by(index) ? std::optional(job_.version) : std::nullopt;
    result_.times.time(Phase::encode, [&] { output.encoder.finish(); });
    outcome.bytes = result_.times.time(Phase::write, [&] { return output.file.commit(original); });
    outcome.status = Status::ok;
  }

  const Job& job_;
  const Context& context_;
  const Recipe& recipe_;
  std::vector<std::size_t> wanted_;
  FileResult& result_;
  RunOptions device_;
  Target target_;
  Decoder decoder_;
  Sequence sequence_;
  bool is_animated_;
  std::map<int, Recipe> trimmed_; ///< By frame.
  std::map<std::size_t, OpenOutput> open_;
};

void fail_unfinished(FileResult& result, const std::string& error) {
  for (OutputResult& output : result.outputs) {
    if (output.status == Status::planned) {
      output = {output.path, Status::failed, error};
      result.left_out.clear();
    }
  }
}

} // namespace

FileResult convert_file(const Job& job, const Context& context) {
  FileResult result{
      .input = job.input, .bytes = job.version.bytes, .times = PhaseTimes(context.records_tasks)};
  if (!job.error.empty()) {
    result.outputs.push_back({{}, Status::failed, job.error});
    return result;
  }
  std::vector<std::size_t> wanted;
  for (std::size_t output = 0; output < job.outputs.size(); ++output) {
    result.outputs.push_back(check_existing(job, context.request.destination, output));
    if (result.outputs.back().status == Status::planned) {
      wanted.push_back(output);
    }
  }
  try {
    const bool replaces =
        std::erase_if(wanted, [&](std::size_t output) { return job.is_replaced_by(output); }) > 0;
    if (!wanted.empty() && !DecodePass(job, context, wanted, result).run()) {
      for (const std::size_t output : wanted) {
        DecodePass(job, context, {output}, result).run();
      }
    }
    if (replaces) { // Last, since the others are made from the original.
      DecodePass(job, context, {static_cast<std::size_t>(job.replaced_output)}, result).run();
    }
  } catch (const NoDeviceError&) {
    throw;
  } catch (const std::bad_alloc&) {
    fail_unfinished(result, "out of memory; hold less at once with --memory or -j");
  } catch (const std::exception& error) {
    fail_unfinished(result, error.what());
  }
  return result;
}

} // namespace texel::batch
