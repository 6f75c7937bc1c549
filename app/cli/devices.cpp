#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "core/text.hpp"

#include <texel/device.hpp>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <map>

namespace texel::cli {
namespace {

std::string_view device_type(const Device& device) {
  if (device.is_gpu) {
    return "gpu";
  }
  return device.is_cpu ? "cpu" : "other";
}

Json device_json(const Device& device, bool is_default) {
  Json json;
  json["index"] = device.index;
  json["name"] = device.name;
  json["default"] = is_default;
  json["type"] = device_type(device);
  json["vendor"] = device.vendor;
  json["platform"] = device.platform;
  json["version"] = device.version;
  json["driver"] = device.driver;
  json["compute_units"] = device.compute_units;
  json["largest_work_group"] = device.largest_work_group;
  json["shares_host_memory"] = device.shares_host_memory;
  json["global_memory_bytes"] = device.global_memory_bytes;
  json["local_memory_bytes"] = device.local_memory_bytes;
  json["largest_allocation_bytes"] = device.largest_allocation_bytes;
  json["timer_resolution_ns"] = device.timer_resolution_ns;
  json["has_images"] = device.has_images;
  json["largest_image_width"] = device.largest_image.width;
  json["largest_image_height"] = device.largest_image.height;
  json["lacks"] = device.lacks;
  json["image_formats"] = image_formats(device);
  return json;
}

std::string device_text(const Device& device, bool is_default) {
  std::string text =
      fmt::format("{}: {}{}\n", device.index, device.name, is_default ? " (default)" : "");
  const auto row = [&text](std::string_view label, const std::string& value) {
    text += fmt::format("  {:<16}{}\n", label, value);
  };
  row("Type", fmt::format("{}, {} compute units", device_type(device), device.compute_units));
  if (!device.lacks.empty()) {
    row("Unusable", "it lacks " + device.lacks);
  }
  row("Platform", device.platform);
  row("Version", fmt::format("{}, driver {}", device.version, device.driver));
  row("Memory", fmt::format("{}{}, at most {} in one piece; {} local",
                            format_bytes(device.global_memory_bytes),
                            device.shares_host_memory ? " shared with the host" : "",
                            format_bytes(device.largest_allocation_bytes),
                            format_bytes(device.local_memory_bytes)));
  row("Work-group", fmt::format("up to {} items", device.largest_work_group));
  row("Timer", fmt::format("{} ns", device.timer_resolution_ns));
  row("Image objects", device.has_images ? "up to " + to_string(device.largest_image) : "none");
  std::map<std::string, std::string> types_by_order;
  for (const std::string& format : image_formats(device)) {
    const std::size_t space = format.find(' ');
    std::string& types = types_by_order[format.substr(0, space)];
    types += (types.empty() ? "" : " ") + format.substr(space + 1);
  }
  for (const auto& [order, types] : types_by_order) {
    row("  " + order, types);
  }
  return text;
}

Exit run_devices(bool as_json) {
  const int automatic = find_device("auto").index;
  Json json = Json::array();
  std::string text;
  for (const Device& device : list_devices()) {
    json.push_back(device_json(device, device.index == automatic));
    text += (text.empty() ? "" : "\n") + device_text(device, device.index == automatic);
  }
  as_json ? print_json(json) : print_result(text);
  return Exit::done;
}

Action declare_devices(Options& options) {
  const auto json = std::make_shared<bool>();
  options.flag("--json", "Print an array of objects", *json);
  return [json] { return run_devices(*json); };
}

} // namespace

Subcommand devices_command() {
  return {{"devices", "[--json]", "List the OpenCL devices, their limits and image formats",
           "texel devices\n"
           "texel devices --json\n"},
          declare_devices};
}

} // namespace texel::cli
