#include "batch/replacement.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "codec/colour.hpp"
#include "codec/parts.hpp"
#include "core/orientation.hpp"
#include "core/text.hpp"
#include "options/shared_options.hpp"
#include "platform/text.hpp"

#include <texel/engine.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace texel::cli {
namespace {

struct InfoArguments {
  std::vector<std::string> files;
  DecodeOptions load;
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

struct FileFacts {
  FileFormat format;
  Sequence sequence;
  Frame frame;
  std::vector<ChannelStatistics> statistics;
  std::vector<std::string> parts;
  std::vector<std::string> lost_in_place; ///< By a resize.
};

/// In the file's own sample values, a few rows at a time.
std::vector<ChannelStatistics> statistics_of(Decoder& decoder, const Engine& engine,
                                             const DecodeOptions& limits) {
  const Shape shape = decoder.frame().shape;
  const int rows_at_once = static_cast<int>(
      std::clamp<std::size_t>((16 << 20) / shape.row_bytes(), 1, shape.size.height));
  check_limits(decoder, limits, rows_at_once);
  decoder.find_colour();
  const double unit = unit_of(decoder.frame().coding.type);
  std::vector total(shape.format.channels, ChannelStatistics{INFINITY, -INFINITY, 0});
  Image buffer({{shape.size.width, rows_at_once}, shape.format});
  for (int top = 0; top < shape.size.height; top += rows_at_once) {
    const MutableView rows = buffer.view().rows(0, std::min(rows_at_once, shape.size.height - top));
    decoder.read(rows);
    const std::vector<ChannelStatistics> part = engine.statistics(rows);
    const auto value = [&](double sample) {
      return unit == 1 ? sample : std::round(sample * unit);
    };
    for (std::size_t c = 0; c < total.size(); ++c) {
      total[c] = {std::min(total[c].minimum, value(part[c].minimum)),
                  std::max(total[c].maximum, value(part[c].maximum)),
                  total[c].mean +
                      part[c].mean * unit * (1.0 * rows.shape.size.height / shape.size.height)};
    }
  }
  return total;
}

FileFacts examine(const std::string& path, const Engine& engine, const DecodeOptions& load) {
  const batch::Job job{.input = path, .pipe = open_input(path)};
  const batch::Recipe recipe;
  Decoder decoder = batch::open_decoder(job, recipe);
  check_limits(decoder, load, 0);
  decoder.survey();
  const batch::Target itself{decoder.format(),
                             {.metadata = Kept::all, .replaces_source = true},
                             decoder.sequence().frames};
  FileFacts facts{decoder.format(), decoder.sequence()};
  facts.lost_in_place =
      batch::judge_replacement(
          job, decoder, [&](int) { return Pipeline().resize("50%"); }, itself, recipe)
          .lost_parts;
  decoder.seek(load.frame.value_or(0));
  facts.statistics = statistics_of(decoder, engine, load);
  facts.frame = decoder.frame();
  for (const FilePart& part : facts.frame.parts) {
    if (part.kind != FilePart::Kind::intrinsic) {
      add_once(facts.parts, part.name);
    }
  }
  return facts;
}

/// Along the upright picture's axes.
std::optional<Density> resolution_of(const Frame& frame) {
  if (!frame.density || !frame.density->has_unit) {
    return std::nullopt;
  }
  const auto rounded = [](double value) { return std::round(value * 10) / 10; };
  const auto [across, down] =
      std::pair{rounded(frame.density->across), rounded(frame.density->down)};
  return orientation_of(frame.orientation).transposes ? Density{down, across}
                                                      : Density{across, down};
}

Json info_json(const std::string& path, const FileFacts& file) {
  const Frame& frame = file.frame;
  const Shape shape = batch::upright_shape(frame);
  const std::optional<Density> resolution = resolution_of(frame);
  Json json;
  json["file"] = path;
  json["format"] = name_of(file.format);
  json["width"] = shape.size.width;
  json["height"] = shape.size.height;
  json["channels"] = shape.format.channels;
  json["other_channels"] = frame.extras.size();
  json["bits"] = 8 * sample_bytes(shape.format.depth);
  json["frames"] = file.sequence.frames;
  json["orientation"] = frame.orientation;
  json["colour"] = colour_kind(frame.colour);
  json["profile"] = name_of(frame.colour);
  json["resolution"] = resolution ? Json{resolution->across, resolution->down} : Json();
  json["has_exif"] = !frame.exif.empty();
  json["has_xmp"] = !frame.xmp.empty();
  json["has_location"] = has_location(frame);
  json["parts"] = file.parts;
  json["lost_in_place"] = file.lost_in_place;
  for (std::size_t i = 0; i < file.statistics.size(); ++i) {
    Json& channel = json["statistics"][i];
    channel["channel"] = channel_name(shape.format, i);
    channel["min"] = file.statistics[i].minimum;
    channel["max"] = file.statistics[i].maximum;
    channel["mean"] = file.statistics[i].mean;
  }
  return json;
}

std::string info_text(const std::string& path, const FileFacts& file) {
  const Frame& frame = file.frame;
  std::string text =
      fmt::format("{}: {}, {}, {}", printable(path), traits_of(file.format).title,
                  to_string(batch::upright_shape(frame).size), to_string(frame.shape.format));
  text += frame.extras.empty() ? ""
                               : fmt::format(" and {} more channel{}", frame.extras.size(),
                                             frame.extras.size() == 1 ? "" : "s");
  const std::string profile = printable(name_of(frame.colour));
  text += frame.colour.icc.empty() || frame.colour.cicp
              ? ", " + profile
              : fmt::format(", ICC profile \"{}\"", profile);
  if (const std::optional<Density> resolution = resolution_of(frame)) {
    text += fmt::format(", {:g}x{:g} DPI", resolution->across, resolution->down);
  }
  text += file.sequence.frames > 1 ? fmt::format(", {} frames", file.sequence.frames) : "";
  text += frame.orientation != 1 ? fmt::format(", orientation {}", frame.orientation) : "";
  text += frame.exif.empty() ? "" : ", EXIF";
  text += frame.xmp.empty() ? "" : ", XMP";
  text += has_location(frame) ? ", with a location\n" : ", no location\n";
  text += file.parts.empty() ? "" : fmt::format("  also holds {}\n", listed(file.parts));
  text += file.lost_in_place.empty()
              ? ""
              : fmt::format("  resizing it in place would lose {}\n", listed(file.lost_in_place));
  for (std::size_t i = 0; i < file.statistics.size(); ++i) {
    const auto [minimum, maximum, mean] = file.statistics[i];
    text += fmt::format("  {:<6} min {:<8g} max {:<8g} mean {:g}\n",
                        channel_name(frame.shape.format, i), minimum, maximum, mean);
  }
  return text;
}

Exit run_info(const InfoArguments& arguments) {
  announce_compiling();
  const Engine engine(arguments.device);
  Exit status = Exit::done;
  for (const std::string& path : arguments.files) {
    try {
      const FileFacts file = examine(path, engine, arguments.load);
      arguments.json ? print_json(info_json(path, file)) : print_result(info_text(path, file));
    } catch (const Error& error) {
      status = Exit::some_failed;
      print_file_error(path, error.what());
      if (arguments.json) {
        print_json({{"file", path}, {"error", fmt::format("{}: {}", path, error.what())}});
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
  add_load_options(options, arguments->load);
  add_device_option(options, arguments->device);
  return [arguments] { return run_info(*arguments); };
}

} // namespace

Subcommand info_command() {
  return {{"info", "FILE... [--json]",
           "Show each file's size, format, profile, other parts and channel statistics",
           "texel info photo.jpg\n"
           "texel info photos/*.png --json\n"},
          declare_info};
}

} // namespace texel::cli
