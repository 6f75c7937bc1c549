#include "batch/job.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "platform/text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace texel::cli {
namespace {

struct InfoArguments {
  std::vector<std::string> files;
  LoadOptions load;
  std::string device;
  bool json = false;
};

std::string_view channel_name(Format format, std::size_t channel) {
  constexpr std::array<std::string_view, 3> colours = {"red", "green", "blue"};
  if (static_cast<int>(channel) == format.colours()) {
    return "alpha";
  }
  return format.colours() == 1 ? "grey" : colours.at(channel);
}

std::string_view colour_kind(const ColourSpace& colour) {
  if (colour.cicp) {
    return "CICP";
  }
  if (!colour.icc.empty()) {
    return "ICC profile";
  }
  return colour.gamma || colour.chromaticities ? "gamma and primaries" : "sRGB";
}

Json info_json(const std::string& path, const LoadedImage& file,
               const std::vector<ChannelStatistics>& statistics) {
  const Shape shape = batch::upright_shape(file.frame);
  Json json;
  json["file"] = path;
  json["format"] = name_of(file.format);
  json["width"] = shape.size.width;
  json["height"] = shape.size.height;
  json["channels"] = shape.format.channels;
  json["bits"] = 8 * sample_bytes(shape.format.depth);
  json["frames"] = file.sequence.frames;
  json["orientation"] = file.frame.orientation;
  json["colour"] = colour_kind(file.frame.colour);
  json["has_exif"] = !file.frame.exif.empty();
  json["has_xmp"] = !file.frame.xmp.empty();
  for (std::size_t i = 0; i < statistics.size(); ++i) {
    Json& channel = json["statistics"][i];
    channel["channel"] = channel_name(shape.format, i);
    channel["min"] = statistics[i].minimum;
    channel["max"] = statistics[i].maximum;
    channel["mean"] = statistics[i].mean;
  }
  return json;
}

std::string info_text(const std::string& path, const LoadedImage& file,
                      const std::vector<ChannelStatistics>& statistics) {
  const Frame& frame = file.frame;
  std::string text =
      fmt::format("{}: {}, {}, {}, {}", printable(path), traits_of(file.format).title,
                  to_string(batch::upright_shape(frame).size), to_string(frame.shape.format),
                  colour_kind(frame.colour));
  text += file.sequence.frames > 1 ? fmt::format(", {} frames", file.sequence.frames) : "";
  text += frame.orientation != 1 ? fmt::format(", orientation {}", frame.orientation) : "";
  text += frame.exif.empty() ? "" : ", EXIF";
  text += frame.xmp.empty() ? "\n" : ", XMP\n";
  for (std::size_t i = 0; i < statistics.size(); ++i) {
    text += fmt::format("  {:<6} min {:<8g} max {:<8g} mean {:g}\n",
                        channel_name(frame.shape.format, i), statistics[i].minimum,
                        statistics[i].maximum, statistics[i].mean);
  }
  return text;
}

Exit run_info(const InfoArguments& arguments) {
  const Engine engine(arguments.device);
  Exit status = Exit::done;
  for (const std::string& path : arguments.files) {
    try {
      const LoadedImage file = load_input(path, arguments.load);
      const std::vector<ChannelStatistics> statistics = engine.statistics(file.image.view());
      arguments.json ? print_json(info_json(path, file, statistics))
                     : print_result(info_text(path, file, statistics));
    } catch (const Error& error) {
      status = Exit::some_failed;
      print_error(error.what());
      if (arguments.json) {
        print_json({{"file", path}, {"error", error.what()}});
      }
    }
  }
  return status;
}

Action declare_info(Options& options) {
  const auto arguments = std::make_shared<InfoArguments>();
  arguments->load.frame = 0;
  options.operands("FILE...", arguments->files, 1);
  options.flag("--json", "Print a line of JSON for each file", arguments->json);
  add_load_options(options, arguments->load.frame, arguments->load.max_pixels);
  add_device_option(options, arguments->device);
  return [arguments] { return run_info(*arguments); };
}

} // namespace

Subcommand info_command() {
  return {"info", "FILE... [--json]", "Show each file's size, format and channel statistics",
          "texel info photo.jpg\n"
          "texel info photos/*.png --json\n",
          declare_info};
}

} // namespace texel::cli
