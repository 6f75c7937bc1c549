#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "options/shared_options.hpp"
#include "platform/files.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace texel::cli {
namespace {

struct DiffArguments {
  std::vector<std::string> files;
  std::string map;
  DecodeOptions load;
  std::string device;
  bool json = false;
};

void check_map_name(const DiffArguments& arguments) {
  if (!format_of_extension(arguments.map)) {
    throw UsageError(fmt::format("-o {} needs an image's extension, such as .png", arguments.map));
  }
  const FileStatus map = file_status(arguments.map);
  for (const std::string& file : arguments.files) {
    if (map.exists() && map.id == file_status(file).id) {
      throw UsageError(fmt::format("-o {} would replace the input {}", arguments.map, file));
    }
  }
}

Image converted(const Engine& engine, Image image, Format format) {
  if (image.shape().format == format) {
    return image;
  }
  return engine.run(Pipeline().to_depth(format.depth).to_channels(format.channels), image.view());
}

/// The least that holds both without loss.
Format common_format(Format first, Format second) {
  const bool has_alpha = first.has_alpha() || second.has_alpha();
  return {std::max(first.colours(), second.colours()) + (has_alpha ? 1 : 0),
          std::max(first.depth, second.depth)};
}

void print_difference(const Difference& difference, Shape shape, bool as_json) {
  if (as_json) {
    Json json;
    json["identical"] = difference.differing_pixels == 0;
    json["width"] = shape.size.width;
    json["height"] = shape.size.height;
    json["bits"] = 8 * sample_bytes(shape.format.depth);
    json["max_error"] = difference.largest_error;
    json["psnr"] = difference.psnr;
    json["differing_pixels"] = difference.differing_pixels;
    print_json(json);
  } else if (difference.differing_pixels == 0) {
    print_result("identical\n");
  } else {
    print_result(fmt::format("largest error {:g} of {:g}, PSNR {:.2f} dB, {} of {} pixels differ\n",
                             difference.largest_error, white_level(shape.format.depth),
                             difference.psnr, difference.differing_pixels, shape.size.pixels()));
  }
}

Exit run_diff(const DiffArguments& arguments) {
  const bool wants_map = !arguments.map.empty();
  if (wants_map) {
    check_map_name(arguments);
  }
  announce_compiling();
  const Engine engine(arguments.device);
  Image first = upright_pixels(engine, load_input(arguments.files[0], arguments.load));
  Image second = upright_pixels(engine, load_input(arguments.files[1], arguments.load));
  if (first.shape().size != second.shape().size) {
    throw Error(fmt::format("the sizes differ: {} is {} and {} is {}", arguments.files[0],
                            to_string(first.shape().size), arguments.files[1],
                            to_string(second.shape().size)));
  }
  const Format format = common_format(first.shape().format, second.shape().format);
  first = converted(engine, std::move(first), format);
  second = converted(engine, std::move(second), format);

  Image map;
  const Difference difference =
      engine.difference(first.view(), second.view(), wants_map ? &map : nullptr);
  if (wants_map) {
    const Format stored = storable_format(*format_of_extension(arguments.map), map.shape().format);
    save_image(arguments.map, converted(engine, std::move(map), stored).view());
  }
  print_difference(difference, first.shape(), arguments.json);
  return difference.differing_pixels == 0 ? Exit::done : Exit::some_failed;
}

Action declare_diff(Options& options) {
  const auto arguments = std::make_shared<DiffArguments>();
  options.operands("two images", arguments->files, 2, 2);
  options.text("-o,--output", "MAP", "Write each pixel's largest error, in 8-bit levels, as grey",
               arguments->map);
  options.flag("--json", "Print the result as JSON", arguments->json);
  add_load_options(options, arguments->load);
  add_device_option(options, arguments->device);
  return [arguments] { return run_diff(*arguments); };
}

} // namespace

Subcommand diff_command() {
  return {{"diff", "A B [-o MAP] [--json]",
           "Compare two images: largest error, PSNR and pixels that differ",
           "texel diff photo.jpg copy.webp\n"
           "texel diff photo.jpg copy.webp -o errors.png --json\n"},
          declare_diff};
}

} // namespace texel::cli
