#include "options/batch_options.hpp"

#include "batch/file_list.hpp"
#include "batch/quantity.hpp"
#include "core/text.hpp"
#include "options/shared_options.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::cli {
namespace {

using Text = const std::string&;

void add_file_options(Options& options, BatchArguments& arguments) {
  batch::Destination& destination = arguments.request.destination;
  const auto on_existing = [&destination](batch::Existing rule) {
    return [&destination, rule](Text) {
      if (destination.existing != batch::Existing::fail && destination.existing != rule) {
        throw UsageError("choose one of --overwrite, --update and --skip-existing");
      }
      destination.existing = rule;
    };
  };
  options.heading("Files");
  options.operands("INPUT...", arguments.request.inputs, 0);
  options.text("-o,--output", "OUTPUT",
               "A folder; for one input also an image's name, or - for stdout", destination.path);
  options.add("--files-from", "LIST",
              "Read inputs from a file or -, one to a line or NUL-separated",
              [&](Text list) { arguments.lists.push_back(list); });
  options.add("--name", "TEMPLATE",
              "Name outputs from {stem}, {ext}, {srcext}, {width}, {height} and {page}, "
              "which gives each frame or page a file",
              [&](Text text) { destination.name.emplace(text); });
  options.add("--widths", "W,W...",
              "An output for each width from one decode; acts as --resize W where it is typed",
              [&](Text text) {
                arguments.widths = batch::parse_widths(text);
                arguments.widths_position = arguments.pipeline_words.size();
              });
  options.add("--overwrite", "", "Replace outputs that exist",
              on_existing(batch::Existing::overwrite));
  options.add("--skip-existing", "", "Leave outputs that exist, to resume a batch",
              on_existing(batch::Existing::skip));
  options.add("--update", "", "Write only the outputs that are missing or older than their input",
              on_existing(batch::Existing::update));
  options.flag("--keep-dates", "Give each output its input's modification time",
               destination.keeps_dates);
  options.flag("--in-place",
               "Replace each input that changes, unless some part of it would be lost",
               destination.in_place);
  options.flag("--allow-loss", "Replace it even then, and drop channels that an output cannot hold",
               arguments.request.recipe.allows_loss);
}

void add_encoding_options(Options& options, BatchArguments& arguments) {
  batch::Recipe& recipe = arguments.request.recipe;
  EncodeOptions& encoding = recipe.encoding;
  options.heading("Encoding");
  options.add("--format", "NAME,NAME...",
              "One or several of " + joined_names(Names<FileFormat>::names) +
                  " and dzi (default: the input's)",
              [&formats = arguments.request.destination.format](Text text) {
                if (text.empty()) {
                  throw UsageError("the value of --format is empty");
                }
                formats += (formats.empty() ? "" : ",") + text;
              });
  options.integer("--quality",
                  "1 to 100, for the lossy formats (default: 85 for JPEG; in place, the input's)",
                  encoding.quality, 1, 100);
  options.add("--max-bytes", "SIZE",
              "Take the highest quality that fits, such as 200k, up to any --quality",
              [&](Text text) { recipe.max_bytes = batch::parse_file_size(text); });
  options.flag("--lossless", "For WebP, HEIC, AVIF, JPEG 2000 and JPEG XL", encoding.lossless);
  options.flag("--progressive", "For JPEG", encoding.progressive);
  options.add("--chroma", "NAME", "420, 444 or auto, which is 444 from quality 90", [&](Text text) {
    std::string digits = text;
    std::erase(digits, ':');
    encoding.chroma = parse_name<Chroma>(digits);
  });
  options.integer("--effort", "1 (fastest) to 9 (smallest), for the formats that compress",
                  encoding.effort, 1, 9);
  options.add("--compression", "NAME",
              "For TIFF (default: a TIFF's own): " + joined_names(Names<TiffCompression>::names),
              [&](Text text) { encoding.compression = parse_name<TiffCompression>(text); });
  options.add("--depth", "DEPTH",
              "1 (black and white), 8, 16 or float (default: the input's, where the format has it)",
              [&](Text text) {
                recipe.is_black_and_white = text == "1";
                recipe.depth = recipe.is_black_and_white ? Depth::u8 : parse_depth(text);
              });
  options.add("--colours,--colors", "N", "A palette of 2 to 256 colours, for PNG and GIF",
              [&](Text text) { encoding.colours = parse_integer("--colours", text, 2, 256); });
}

void add_metadata_options(Options& options, batch::Recipe& recipe) {
  options.heading("Colour and metadata");
  options.flag("--srgb", "Convert the colours to sRGB instead of keeping the profile",
               recipe.to_srgb);
  options.flag_with_suffix(
      "--keep-metadata", "rights|no-location",
      "Keep EXIF, XMP, IPTC and comments, location included; or only the creator, copyright and "
      "licence; or all but the location",
      [&recipe](Text text) {
        const Kept kept = text.empty() ? Kept::all : parse_name<Kept>(text);
        if (recipe.encoding.metadata != Kept::nothing && recipe.encoding.metadata != kept) {
          throw UsageError("--keep-metadata is given twice, with different values");
        }
        recipe.encoding.metadata = kept;
        recipe.drops_metadata |= kept == Kept::nothing;
      });
  options.flag("--drop-metadata", "Drop them even with --in-place", recipe.drops_metadata);
}

void add_pyramid_options(Options& options, batch::Request& request) {
  options.heading("Pyramids, for zooming: -o NAME.dzi or --format dzi writes Deep Zoom");
  options.flag("--pyramid", "Write a tiled TIFF with every level", request.recipe.makes_pyramids);
  options.integer("--tile", "The side of a tile (default: 254 for Deep Zoom, 256 for TIFF)",
                  request.recipe.tile, 1, 8192);
  options.integer("--tile-overlap",
                  "The pixels that a Deep Zoom tile has of each neighbour (default: 1)",
                  request.recipe.tile_overlap, 0, 8192);
  options.add("--tile-format", "NAME", "Of Deep Zoom's tiles, such as png or webp (default: jpeg)",
              [&extension = request.destination.tile_extension](Text text) {
                const FileFormat format = parse_file_format(text);
                extension = format_of_extension("x." + text) ? lower_case(text)
                                                             : std::string(extension_of(format));
              });
}

void add_running_options(Options& options, BatchArguments& arguments) {
  batch::Recipe& recipe = arguments.request.recipe;
  options.heading("Device");
  add_variant_options(options, recipe.variant);
  options.heading("Options");
  options.flag("--exact", "Decode every JPEG with libjpeg, which the kernels are checked against",
               recipe.exact);
  add_load_options(options, recipe.frame, recipe.max_pixels);
  options.add("--memory", "SIZE", "For the images in flight, such as 512M (default: half of all)",
              [&](Text text) { arguments.allowance.memory_bytes = batch::parse_bytes(text); });
  options.integer("-j,--jobs", "Files at a time (default: one more than the cores)",
                  arguments.allowance.workers, 1, 1024);
  options.flag("-n,--dry-run", "List what would be written, and write nothing",
               arguments.request.dry_run);
}

std::vector<Pipeline> parse_pipelines(const BatchArguments& arguments, batch::Layers& layers) {
  if (arguments.widths.empty()) {
    return {layers.parse(arguments.pipeline_words)};
  }
  std::vector<Pipeline> pipelines;
  for (const int width : arguments.widths) {
    std::vector<std::string> words = arguments.pipeline_words;
    words.insert(words.begin() + arguments.widths_position, {"--resize", std::to_string(width)});
    pipelines.push_back(layers.parse(words));
  }
  return pipelines;
}

void check_streams(const BatchArguments& arguments) {
  const batch::Request& request = arguments.request;
  const auto from_stdin = [](const std::vector<std::string>& names) {
    return std::count(names.begin(), names.end(), standard_stream);
  };
  if (from_stdin(request.inputs) + from_stdin(arguments.lists) > 1) {
    throw UsageError("stdin can be read only once");
  }
}

} // namespace

void add_batch_options(Options& options, BatchArguments& arguments) {
  add_file_options(options, arguments);
  add_pipeline_options(options, arguments.pipeline_words);
  add_encoding_options(options, arguments);
  add_metadata_options(options, arguments.request.recipe);
  add_pyramid_options(options, arguments.request);
  add_running_options(options, arguments);
}

batch::Request make_request(const BatchArguments& arguments, const Pipeline& first) {
  batch::Request request = arguments.request;
  request.recipe.layers = std::make_shared<batch::Layers>(
      DecodeOptions{.max_pixels = request.recipe.max_pixels,
                    .max_bytes = arguments.allowance.memory_bytes.value_or(usable_memory() / 2)});
  request.recipe.pipelines = parse_pipelines(arguments, *request.recipe.layers);
  for (Pipeline& pipeline : request.recipe.pipelines) {
    pipeline = first.empty() ? pipeline : Pipeline(first).then(pipeline);
  }
  if (request.inputs.empty() && arguments.lists.empty()) {
    throw UsageError("no input; try texel convert photos/ -o out/ --resize 1280x1280");
  }
  check_streams(arguments);
  if (const std::string reason = contradiction_in(request.recipe.variant); !reason.empty()) {
    throw UsageError(reason);
  }
  if (request.recipe.encoding.metadata != Kept::nothing && request.recipe.drops_metadata) {
    throw UsageError("choose one of --keep-metadata and --drop-metadata");
  }
  if (request.recipe.encoding.colours && request.recipe.depth &&
      (request.recipe.is_black_and_white || request.recipe.depth != Depth::u8)) {
    throw UsageError("choose one of --colours and --depth");
  }
  if (!arguments.widths.empty() && !request.destination.name) {
    request.destination.name.emplace("{stem}-{width}w.{ext}");
  }
  return request;
}

void add_listed_inputs(const BatchArguments& arguments, batch::Request& request) {
  request.inputs_from_list = !arguments.lists.empty();
  for (const std::string& list : arguments.lists) {
    try {
      for (std::string& name : batch::read_file_list(list)) {
        request.inputs.push_back(std::move(name));
      }
    } catch (const Error& error) {
      throw UsageError(fmt::format("--files-from {}: {}", list, error.what()));
    }
  }
}

} // namespace texel::cli
