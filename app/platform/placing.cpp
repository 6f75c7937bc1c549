#include "platform/placing.hpp"

#include "platform/descriptor.hpp"

#include <chrono>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <sys/xattr.h>

namespace texel {
namespace {

/// Access control lists are among these. One that only root may set is left out.
void copy_extended_attributes(const char* from, int to) {
  constexpr std::size_t largest = 1 << 16;
  std::string names(largest, '\0');
  std::string value(largest, '\0');
  names.resize(std::max<ssize_t>(0, listxattr(from, names.data(), names.size())));
  for (std::size_t at = 0; at < names.size(); at = names.find('\0', at) + 1) {
    const ssize_t length = getxattr(from, &names[at], value.data(), value.size());
    if (length >= 0) {
      fsetxattr(to, &names[at], value.data(), length, 0);
    }
  }
}

} // namespace

std::string created_folder(const std::string& path) {
  std::string folder = path.empty() ? "." : path;
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw Error(fmt::format("cannot create the folder {}: {}", folder, error.message()));
  }
  return folder;
}

void inherit_permissions(const char* from, int to) {
  struct stat old{};
  struct stat made{};
  if (stat(from, &old) != 0 || fstat(to, &made) != 0 ||
      (old.st_mode & S_IFMT) != (made.st_mode & S_IFMT)) {
    return;
  }
  checked(access(from, W_OK), "replace the file");
  // Only root may give a file away, but a member of its group may keep that.
  if (fchown(to, old.st_uid, old.st_gid) != 0 && fchown(to, -1, old.st_gid) != 0) {
    old.st_mode &= ~S_IRWXG | old.st_mode << 3; // The new group gets no more than anyone had.
  }
  fremovexattr(to, "system.posix_acl_access"); // The folder's default may have given it one.
  copy_extended_attributes(from, to);
  fchmod(to, old.st_mode & 0777); // FAT has no permissions to keep, and may refuse.
}

void set_modified(int descriptor, std::int64_t modified_ns) {
  const std::chrono::nanoseconds date(modified_ns);
  const auto seconds = std::chrono::floor<std::chrono::seconds>(date);
  const std::array<timespec, 2> times = {
      {{0, UTIME_OMIT}, {seconds.count(), (date - seconds).count()}}};
  checked(futimens(descriptor, times.data()), "date the output");
}

int rename_unless_taken(const char* from, const char* to) {
  // NFS lacks this flag, and FAT lacks links. FUSE's exFAT lacks both, which leaves only looking.
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 || link(from, to) == 0) {
    return 0;
  }
  if (struct stat taken{}; lstat(to, &taken) == 0) {
    errno = EEXIST;
    return -1;
  }
  return rename(from, to);
}

} // namespace texel
