#include "core/pocl_cache.hpp"

#include "core/environment.hpp"

namespace texel {

std::filesystem::path pocl_cache_folder() {
  return folder_from_environment(
      {{"POCL_CACHE_DIR"}, {"XDG_CACHE_HOME", "/pocl/kcache"}, {"HOME", "/.cache/pocl/kcache"}},
      "/tmp/pocl/kcache");
}

void repair_pocl_cache(const std::filesystem::path& below) {
  std::error_code error;
  std::error_code ignored;
  for (std::filesystem::recursive_directory_iterator entry(pocl_cache_folder() / below, error);
       !error && entry != end(entry); entry.increment(error)) {
    const std::filesystem::path& path = entry->path();
    // At the top are the files that other processes are still writing.
    const bool is_compiled = (entry.depth() > 0 || !below.empty()) &&
                             (path.extension() == ".so" || path.filename() == "program.bc");
    if (is_compiled && entry->file_size(ignored) == 0) {
      std::filesystem::remove(path, ignored);
    }
  }
}

} // namespace texel
