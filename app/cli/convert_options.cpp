#include "cli/convert_options.hpp"

#include "options/shared_options.hpp"
#include "platform/process.hpp"

namespace texel::cli {

void add_convert_options(Options& options, ConvertArguments& arguments) {
  options.feature({
      {"-o FOLDER or FILE", "Where the results go"},
      {"--resize 800x600", "Fit inside this size"},
      {"--cover 256x256", "Fill this size, and crop the rest"},
      {"--widths 320,640", "An output for each width"},
      {"--format webp", "Also jpg, png, avif, tif and others"},
      {"--quality 85", "From 1 to 100"},
      {"--keep-metadata", "Without it, EXIF and location are dropped"},
      {"--overwrite", "Without it, no file is replaced"},
      {"--dry-run", "Show what would be written"},
  });
  add_batch_options(options, arguments);
  options.flag("--mpi", "Share the files among the ranks that mpiexec starts", arguments.mpi);
  options.flag("-q,--quiet", "Show only errors", arguments.quiet);
  options.flag("--json", "Print a line of JSON for each output", arguments.json);
  options.heading("Device");
  add_device_option(options, arguments.device);
  add_insight_options(options, arguments.insight);
}

void check_convert_options(const ConvertArguments& arguments) {
  if (arguments.mpi && arguments.insight.records_tasks()) {
    throw UsageError("--profile and --trace follow one process; leave out --mpi");
  }
  if (arguments.request.destination.path != standard_stream || arguments.request.dry_run) {
    return;
  }
  if (arguments.json || arguments.mpi) {
    throw UsageError("-o - needs stdout to itself, so not --json or --mpi");
  }
  if (terminal_columns(stdout) > 0) {
    throw UsageError("-o - would write an image to the terminal; redirect it");
  }
}

} // namespace texel::cli
