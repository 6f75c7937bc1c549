#include "options/shared_options.hpp"

#include "batch/quantity.hpp"
#include "core/text.hpp"
#include "ops/catalogue.hpp"
#include "platform/process.hpp"

#include <texel/error.hpp>
#include <texel/pipeline.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace texel::cli {

void add_pipeline_options(Options& options, std::vector<std::string>& words) {
  for (const OptionHelp& entry : pipeline_options()) {
    options.heading(entry.is_setting ? "Settings, for the operations that follow (the first use, "
                                       "for those before it too)"
                                     : "Operations, applied in the order typed");
    const std::string name = "--" + entry.name;
    if (std::ranges::any_of(options.list(), [&](const Option& own) {
          return std::ranges::contains(split(own.names, ','), name);
        })) {
      continue; // The command has given the name a meaning of its own.
    }
    const std::string names = entry.alias.empty()       ? name
                              : entry.alias.size() == 1 ? "-" + entry.alias + "," + name
                                                        : name + ",--" + entry.alias;
    options.add(names, entry.syntax, entry.help,
                [&words, name, is_flag = entry.syntax.empty()](const std::string& value) {
                  words.push_back(name);
                  if (!is_flag) {
                    words.push_back(value);
                  }
                });
  }
}

void add_device_option(Options& options, std::string& selector) {
  options.text("--device", "DEVICE",
               "auto, cpu, gpu, an index from `texel devices` or part of a name; also TEXEL_DEVICE",
               selector);
}

void add_variant_options(Options& options, Variant& variant) {
  options.choice("--layout", "How pixels are stored on the device", variant.layout);
  options.choice("--sampling", "Who interpolates and handles edges", variant.sampling);
  options.choice("--schedule", "How the work is divided", variant.schedule);
}

void add_load_options(Options& options, std::optional<int>& frame, std::int64_t& max_pixels) {
  options.integer("--frame", "Take only this frame or page, counted from 0", frame, 0);
  options.add(
      "--max-pixels", "N", "Refuse a larger image, such as 50M or 4e9 (default 2^30)",
      [&max_pixels](const std::string& value) { max_pixels = batch::parse_pixel_count(value); });
}

void add_load_options(Options& options, DecodeOptions& load) {
  add_load_options(options, load.frame, load.max_pixels);
  load.max_bytes = usable_memory() / 2;
  options.add("--memory", "SIZE",
              "Refuse an image that needs more, such as 512M (default: half of all)",
              [&load](const std::string& value) { load.max_bytes = batch::parse_bytes(value); });
}

Depth parse_depth(const std::string& text) {
  constexpr std::array<std::string_view, 3> names = {"8", "16", "float"};
  return text == "32" ? Depth::f32
                      : static_cast<Depth>(detail::index_of_name("--depth", names, text));
}

Size parse_size_option(const std::string& option, std::string_view text, int least, int most) {
  const Size size = parse_size(text).value_or(Size{});
  if (std::min(size.width, size.height) < least || std::max(size.width, size.height) > most) {
    throw UsageError(fmt::format("{} '{}' is not a size such as 128x64, with sides from {} to {}",
                                 option, text, least, most));
  }
  return size;
}

} // namespace texel::cli
