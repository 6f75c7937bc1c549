#include "platform/output_file.hpp"

#include "platform/descriptor.hpp"
#include "platform/original.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <mutex>
#include <random>
#include <set>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace texel {
namespace {

constexpr std::string_view hidden_prefix = ".texel-";
constexpr std::string_view hidden_suffix = ".part";

// Held while a hidden name is made, so that `abandon_outputs` misses none.
std::mutex hidden_mutex;
std::set<std::string> hidden_paths;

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

void inherit_permissions(const char* from, int to) {
  struct stat old{};
  if (stat(from, &old) != 0 || !S_ISREG(old.st_mode)) {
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

/// Returns -1 and sets errno, as a system call does.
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

} // namespace

/// A name beside the output, which is removed unless the file is renamed first.
class OutputFile::HiddenName {
public:
  template <typename Create> HiddenName(const std::string& folder, Create create) {
    std::random_device random;
    path_ = fmt::format("{}/{}{:08x}{:08x}{}", folder, hidden_prefix, random(), random(),
                        hidden_suffix);
    const std::lock_guard lock(hidden_mutex);
    create(path_.c_str());
    hidden_paths.insert(path_);
  }
  HiddenName(const HiddenName&) = delete;
  HiddenName& operator=(const HiddenName&) = delete;
  ~HiddenName() {
    const std::lock_guard lock(hidden_mutex);
    unlink(path_.c_str());
    hidden_paths.erase(path_);
  }

  const char* path() const { return path_.c_str(); }

private:
  std::string path_;
};

OutputFile::OutputFile(std::string path, Replace replace, Staging staging)
    : path_(std::move(path)), replace_(replace) {
  if (path_ == standard_stream) {
    descriptor_ = temporary_file();
    return;
  }
  const std::filesystem::path parent = std::filesystem::path(path_).parent_path();
  folder_ = parent.empty() ? "." : parent.string();
  std::error_code error;
  std::filesystem::create_directories(folder_, error);
  if (error) {
    throw Error(fmt::format("cannot create the folder {}: {}", folder_, error.message()));
  }
  constexpr int flags = O_RDWR | O_CLOEXEC;
  int file = staging == Staging::nameless ? open(folder_.c_str(), O_TMPFILE | flags, 0666) : -1;
  if (file < 0) {
    hidden_ = std::make_unique<HiddenName>(folder_, [&](const char* name) {
      file = checked(open(name, O_CREAT | O_EXCL | flags, 0666), "create the output");
    });
  }
  descriptor_ = own_descriptor(file);
  if (replace_ != Replace::never) {
    inherit_permissions(path_.c_str(), file);
  }
}

OutputFile::~OutputFile() = default;

Sink OutputFile::sink() const { return Sink::to_descriptor(*descriptor_); }

std::uint64_t OutputFile::commit(std::optional<FileVersion> original) {
  const off_t length = lseek(*descriptor_, 0, SEEK_END);
  if (path_ == standard_stream) {
    lseek(*descriptor_, 0, SEEK_SET);
    copy_bytes(Source::from_descriptor(*descriptor_), Sink::to_descriptor(STDOUT_FILENO));
    return length;
  }
  if (original) {
    checked(fsync(*descriptor_), "write the output");
  }
  // A network file system reports a full disk only when a descriptor is closed.
  checked(close(dup(*descriptor_)), "write the output");
  if (original) {
    replace_original(path_, *original, *descriptor_, [this] { take_name(); });
  } else {
    take_name();
  }
  return length;
}

void OutputFile::take_name() {
  constexpr const char* action = "name the output";
  const auto link_as = [&](const char* name) {
    const std::string self = path_of_descriptor(*descriptor_);
    checked(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW), action);
  };
  if (replace_ != Replace::never) {
    if (!hidden_) {
      hidden_ = std::make_unique<HiddenName>(folder_, link_as);
    }
    checked(rename(hidden_->path(), path_.c_str()), action);
  } else if (!hidden_) {
    link_as(path_.c_str());
  } else {
    checked(rename_unless_taken(hidden_->path(), path_.c_str()), action);
  }
  hidden_.reset();
}

bool is_unfinished_output(std::string_view name) {
  return name.starts_with(hidden_prefix) && name.ends_with(hidden_suffix);
}

void abandon_outputs() {
  hidden_mutex.lock();
  for (const std::string& path : hidden_paths) {
    unlink(path.c_str());
  }
}

} // namespace texel
