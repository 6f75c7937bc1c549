#pragma once

#include <texel/error.hpp>

#include <fmt/core.h>

#include <filesystem>

namespace texel {

/// Calls `work`, and puts the path before the message of any Error that is the file's fault.
template <typename Work> auto naming_file(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const NoDeviceError&) {
    throw;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", path.string(), error.what()));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

} // namespace texel
