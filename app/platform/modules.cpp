#include "platform/modules.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <dlfcn.h>

namespace texel {
namespace {

std::filesystem::path module_file(std::string_view name) {
  return module_folder() / fmt::format("{}.so", name);
}

bool is_packaged_apart(std::string_view name) {
  return std::ranges::contains(std::array{TEXEL_SEPARATE_MODULES}, name);
}

} // namespace

std::filesystem::path module_folder() {
  static const std::filesystem::path folder = [] {
    Dl_info library{};
    dladdr(&folder, &library);
    std::error_code ignored;
    return std::filesystem::canonical(library.dli_fname, ignored).parent_path() / "texel";
  }();
  return folder;
}

bool has_module(std::string_view name) {
  std::error_code ignored;
  return std::filesystem::exists(module_file(name), ignored);
}

const void* module_symbol(std::string_view name, const char* symbol, std::string_view what) {
  if (is_packaged_apart(name) && !has_module(name)) {
    throw Error(fmt::format("cannot load {}: {} is missing; the package texel-{} has it", what,
                            module_file(name).string(), name));
  }
  void* module = dlopen(module_file(name).c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* found = module != nullptr ? dlsym(module, symbol) : nullptr;
  if (found == nullptr) {
    throw Error(fmt::format("cannot load {}: {}", what, dlerror()));
  }
  return found;
}

} // namespace texel
