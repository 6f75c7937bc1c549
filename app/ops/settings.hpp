#pragma once

#include <texel/pipeline.hpp>

namespace texel {

struct TypedSetting {
  std::string_view text;
  const LayerLoader& load;
};

/// A setting as it is typed.
struct SettingEntry {
  std::string_view name;
  std::string_view form; ///< Empty if it takes no value.
  std::string_view example;
  std::string help; ///< Empty for one that only the library's builder needs.
  void (*read)(Pipeline& pipeline, const TypedSetting& typed);
  /// The whole option that gives the setting this value. Null if another entry prints it.
  std::string (*print)(const Settings& settings) = nullptr;
  bool names_file = false;
  std::string_view alias{}; ///< For the command line only.
};

std::span<const SettingEntry> setting_entries();

/// Throws a UsageError if a value is past its limits.
void check_settings(const Settings& settings);
void check_macro(std::string_view name, std::string_view value);

} // namespace texel
