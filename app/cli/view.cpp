#include "batch/layers.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "compare/timing.hpp"
#include "options/shared_options.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "view/tour.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace texel::cli {
namespace {

struct ViewArguments {
  std::vector<std::string> files;
  std::vector<std::string> pipeline_words;
  std::string folder;
  Size window{1280, 720};
  bool benchmark = false;
  DecodeOptions load{.to_srgb = true};
  std::string device;
  Variant variant;
  std::optional<std::string> beside;
};

void print_frame_rate(view::Viewer& viewer, const Device& device) {
  view::time_tour(viewer); // The first may compile kernels.
  const std::vector<double> times = view::time_tour(viewer);
  print_result(fmt::format(
      "{:.0f} frames a second: {} frames of {}, median {:.2f} ms, slowest {:.2f} ms, on {}\n",
      1000 * times.size() / std::accumulate(times.begin(), times.end(), 0.0), times.size(),
      to_string(viewer.window()), compare::summarise(times).median, std::ranges::max(times),
      device.name));
}

std::vector<view::Look> first_looks(const ViewArguments& arguments, const Pipeline& operations) {
  view::Look look{.variant = arguments.variant};
  look.filter = operations.settings().filter.value_or(look.filter);
  if (std::ranges::count(arguments.pipeline_words, "--edge") > 0 && operations.empty()) {
    look.edge = operations.settings().edge;
  }
  if (!arguments.beside) {
    return {look};
  }
  const view::Look other = view::changed_look(look, *arguments.beside);
  if (const std::string why = contradiction_in(other.variant); !why.empty()) {
    throw UsageError(fmt::format("--beside {}: {}", to_string(other.variant), why));
  }
  return {look, other};
}

Exit run_view(const ViewArguments& arguments) {
  exit_on_interrupt([] {});
  const std::filesystem::path file = arguments.files.front();
  batch::Layers layers(arguments.load);
  const Pipeline operations = layers.for_colour_space(layers.parse(arguments.pipeline_words), {});
  const std::vector<view::Look> looks = first_looks(arguments, operations);
  LoadedImage loaded = load_input(file, arguments.load);
  const view::Display* display = arguments.benchmark ? nullptr : &view::load_display();

  announce_compiling();
  const Engine engine(arguments.device);
  view::Renderer renderer(engine, upright_pixels(engine, std::move(loaded)), operations);
  const std::string stem = file == standard_stream ? "stdin" : file.stem();
  view::Viewer viewer(renderer, arguments.window, looks,
                      std::filesystem::path(arguments.folder) / (stem + "-view"));
  if (display == nullptr) {
    print_frame_rate(viewer, engine.device());
  } else {
    viewer.run(*display->open(file.filename().string() + " - texel", arguments.window));
  }
  return Exit::done;
}

Action declare_view(Options& options) {
  const auto arguments = std::make_shared<ViewArguments>();
  options.operands("one image", arguments->files, 1, 1);
  options.text("-o,--output", "FOLDER", "Where the s key saves views (default: here)",
               arguments->folder);
  options.add("--window", "WxH", "The window's size at first (default 1280x720)",
              [arguments](const std::string& text) {
                arguments->window = parse_size_option("--window", text, 64, 8192);
              });
  options.add("--beside", "VARIANT",
              "Show a second view, with these changes: image/sampler, buffer/tile/bicubic",
              [arguments](const std::string& names) { arguments->beside = names; });
  options.flag("--benchmark", "Open no window; time a tour of zooming and panning",
               arguments->benchmark);
  add_load_options(options, arguments->load);
  add_device_option(options, arguments->device);
  add_variant_options(options, arguments->variant);
  add_pipeline_options(options, arguments->pipeline_words);
  return [arguments] { return run_view(*arguments); };
}

} // namespace

Subcommand view_command() {
  return {{"view", "FILE [OPERATION...] [OPTION...]", "Pan and zoom in a window",
           "texel view photo.jpg\n"
           "texel view photo.jpg --sharpen 1 --filter bilinear --sampling sampler\n"
           "texel view photo.jpg --filter bilinear --layout buffer --beside image/sampler\n"},
          declare_view};
}

} // namespace texel::cli
