#include "compute/tuning_cache.hpp"

#include "compute/cache_folder.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

namespace texel {
namespace {

constexpr std::size_t most_tuning_bytes = 1 << 16;

std::string identity_of(const Device& device) {
  return fmt::format("{}\n{}\n{}\n", device.platform, device.name, device.compute_units);
}

} // namespace

std::string tuning_path(const Device& device) {
  const std::string folder = cache_folder();
  return folder.empty() ? ""
                        : fmt::format("{}/tuning-{}.txt", folder, fingerprint(identity_of(device)));
}

std::string tuning_file_text(const Device& device, const Tuning& tuning) {
  const std::string choices = to_string(tuning);
  const std::string seal =
      fingerprint(identity_of(device) + device.version + device.driver + choices);
  return fmt::format("texel {} tuning {}\n{}", TEXEL_VERSION, seal, choices);
}

Tuning load_tuning(const Device& device) {
  const std::string path = tuning_path(device);
  if (std::error_code missing; !std::filesystem::is_regular_file(path, missing)) {
    return {};
  }
  std::ifstream file(path, std::ios::binary);
  std::string text(most_tuning_bytes, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  try {
    const Tuning tuning = parse_tuning(std::string_view(text).substr(text.find('\n') + 1));
    return tuning_file_text(device, tuning) == text ? tuning : Tuning{};
  } catch (const UsageError&) {
    return {};
  }
}

} // namespace texel
