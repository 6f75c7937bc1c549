#include "platform/modules.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <dlfcn.h>

namespace texel {

std::filesystem::path module_folder() {
  static const std::filesystem::path folder = [] {
    Dl_info library{};
    dladdr(&folder, &library);
    std::error_code ignored;
    return std::filesystem::canonical(library.dli_fname, ignored).parent_path() / "texel";
  }();
  return folder;
}

const void* module_symbol(std::string_view name, const char* symbol, std::string_view what) {
  void* module =
      dlopen((module_folder() / fmt::format("{}.so", name)).c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* found = module != nullptr ? dlsym(module, symbol) : nullptr;
  if (found == nullptr) {
    throw Error(fmt::format("cannot load {}: {}", what, dlerror()));
  }
  return found;
}

} // namespace texel
