#include "platform/files.hpp"

#include <cerrno>
#include <sys/stat.h>
#include <unistd.h>

namespace texel {

FileStatus file_status(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    return {.error = {errno, std::generic_category()}};
  }
  const FileKind other = S_ISDIR(status.st_mode) ? FileKind::folder : FileKind::special;
  return {S_ISREG(status.st_mode) ? FileKind::regular : other,
          {status.st_dev, status.st_ino},
          static_cast<std::uint64_t>(status.st_size),
          status.st_mtim.tv_sec * std::int64_t{1'000'000'000} + status.st_mtim.tv_nsec};
}

Source open_input(const std::string& path) {
  return path == standard_stream ? Source::from_descriptor(STDIN_FILENO) : Source::open(path);
}

} // namespace texel
