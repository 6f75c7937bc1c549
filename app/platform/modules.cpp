#include "platform/modules.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <dlfcn.h>

#include <filesystem>

namespace texel {
namespace {

std::filesystem::path module_path(std::string_view name) {
  const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::string file = fmt::format("lib/texel/{}.so", name);
  // Below the program in a build folder; beside its `bin` once installed.
  return exists(folder / file) ? folder / file : folder.parent_path() / file;
}

} // namespace

const void* module_symbol(std::string_view name, const char* symbol, std::string_view what) {
  void* module = dlopen(module_path(name).c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* found = module != nullptr ? dlsym(module, symbol) : nullptr;
  if (found == nullptr) {
    throw Error(fmt::format("cannot load {}: {}", what, dlerror()));
  }
  return found;
}

} // namespace texel
