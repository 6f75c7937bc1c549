#include "batch/file_conversion.hpp"

#include "batch/decode_pass.hpp"
#include "batch/deep_zoom.hpp"

#include <algorithm>

namespace texel::batch {
namespace {

bool is_up_to_date(const Job& job, const Output& output, const FileStatus& status) {
  return status.modified_ns >= job.version.modified_ns &&
         (output.pyramid != Pyramid::deep_zoom ||
          file_status(tile_folder_of(output.path)).exists());
}

/// Settles an output that is there already, and leaves any other as planned.
OutputResult check_existing(const Job& job, const Destination& destination, std::size_t index) {
  const Output& output = job.outputs[index];
  const std::string& path = output.path;
  const FileStatus status = path == standard_stream ? FileStatus{} : file_status(path);
  const Replace replace = replace_rule(job, destination, index);
  if (status.exists()) {
    if (status.kind != FileKind::regular) {
      return {path, Status::failed, path + " exists and is not a regular file"};
    }
    if (destination.existing == Existing::skip ||
        (destination.existing == Existing::update && is_up_to_date(job, output, status))) {
      return {.path = path, .status = Status::skipped, .bytes = status.bytes};
    }
    if (replace == Replace::never) {
      return {path, Status::failed, path + " exists; use --overwrite, --update or --skip-existing"};
    }
  }
  try {
    if (output.pyramid == Pyramid::deep_zoom) {
      check_tile_folder(path, replace);
    }
  } catch (const std::exception& error) {
    return {path, Status::failed, error.what()};
  }
  return {path};
}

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
  const auto failures = [&] {
    return std::ranges::count(result.outputs, Status::failed, &OutputResult::status);
  };
  const auto failed_before = failures();
  try {
    const bool replaces =
        std::erase_if(wanted, [&](std::size_t output) { return job.is_replaced_by(output); }) > 0;
    while (!wanted.empty()) {
      wanted = run_decode_pass(job, context, std::move(wanted), result);
    }
    // Last, since the others are made from the original.
    if (replaces && failures() > failed_before) {
      throw Error("left as it is, since another of its outputs failed");
    }
    if (replaces) {
      run_decode_pass(job, context, {static_cast<std::size_t>(job.replaced_output)}, result);
    }
  } catch (const NoDeviceError&) {
    throw;
  } catch (const std::bad_alloc&) {
    fail_unfinished(result, "out of memory; hold less at once with --memory or -j");
  } catch (const std::exception& error) {
    fail_unfinished(result, error.what());
  }
  if (failures() == std::ssize(result.outputs) ||
      (job.replaced_output >= 0 && result.outputs[job.replaced_output].status == Status::failed)) {
    result.left_out.clear();
  }
  return result;
}

} // namespace texel::batch
