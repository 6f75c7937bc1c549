#include "batch/file_conversion.hpp"

#include "batch/frame_conversion.hpp"
#include "platform/output_file.hpp"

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

/// One decode of an input, for some of its outputs.
class DecodePass {
public:
  DecodePass(const Job& job, const Context& context, Profile* profile, FileResult& result)
      : job_(job), context_(context), recipe_(context.request.recipe),
        result_(result), device_{recipe_.variant, profile},
        decoder_(result.times.time(Phase::decode, [&] { return open_decoder(job, recipe_); })),
        sequence_(recipe_.frame ? Sequence{} : decoder_.sequence()) {
    result.size = upright_shape(decoder_.frame()).size;
    result.frames = sequence_.frames;
  }

  /// Does nothing and returns false if each output needs a pass of its own.
  bool run(const std::vector<std::size_t>& wanted) {
    check_options(job_.format, recipe_.encoding);
    FrameConversion first(context_, decoder_, job_.format, wanted, sequence_.frames);
    for (const std::size_t output : wanted) {
      result_.outputs[output].size = first.result_size(output);
    }
    if (context_.request.dry_run) {
      return true;
    }
    if (first.wants_separate_passes()) {
      return false;
    }
    const auto encoder_of = std::bind_front(&DecodePass::encoder, this);
    first.run(encoder_of, device_, result_.times);
    for (int frame = 1; frame < sequence_.frames; ++frame) {
      result_.times.time(Phase::decode, [&] { decoder_.seek(frame); });
      FrameConversion(context_, decoder_, job_.format, wanted, sequence_.frames)
          .run(encoder_of, device_, result_.times);
    }
    for (const std::size_t output : wanted) {
      commit(output);
    }
    return true;
  }

private:
  Encoder& encoder(std::size_t output) {
    const std::string& path = job_.outputs[output];
    const auto opened = result_.times.time(Phase::write, [&] {
      return open_.try_emplace(output, path,
                               replace_rule(job_, context_.request.destination, output),
                               job_.format, recipe_.encoding_for(decoder_, job_.format), sequence_);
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
  FileResult& result_;
  RunOptions device_;
  Decoder decoder_;
  Sequence sequence_;
  std::map<std::size_t, OpenOutput> open_;
};

void fail_unfinished(FileResult& result, const std::string& error) {
  for (OutputResult& output : result.outputs) {
    if (output.status == Status::planned) {
      output = {output.path, Status::failed, error};
    }
  }
}

} // namespace

FileResult convert_file(const Job& job, const Context& context) {
  FileResult result{
      .input = job.input, .bytes = job.version.bytes, .times = PhaseTimes(context.records_tasks)};
  Profile* profile = context.records_tasks ? &result.profile : nullptr;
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
    if (!wanted.empty() && !DecodePass(job, context, profile, result).run(wanted)) {
      for (const std::size_t output : wanted) {
        DecodePass(job, context, profile, result).run({output});
      }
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
