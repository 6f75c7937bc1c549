// A process marks each file that it puts in place with a lock on one byte of the folder, at the
// file's inode number. Such marks leave nothing on the disk, and end with the process.

#include "platform/original.hpp"

#include "platform/descriptor.hpp"

#include <chrono>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>

namespace texel {
namespace {

const auto process_start = std::chrono::system_clock::now();

[[noreturn]] void throw_changed_meanwhile() {
  throw Error("another program or another run of texel saved it meanwhile, so it is left as it is");
}

std::shared_ptr<const int> open_folder_of(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  return own_descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

struct flock mark_of(ino_t inode, short type) {
  return {.l_type = type,
          .l_whence = SEEK_SET,
          .l_start = static_cast<off_t>(inode % (ino_t{1} << 62)),
          .l_len = 1};
}

/// Each marked folder stays open. Past half of the limit on open files, folders go unmarked.
std::size_t most_marked_folders() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_cur / 2;
}

void mark_as_replaced(const std::string& path, int successor) {
  static const std::size_t most = most_marked_folders();
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const int>> folders;
  const std::string name = std::filesystem::path(path).parent_path().string();
  const std::lock_guard lock(mutex);
  if (folders.size() < most && !folders.contains(name)) {
    folders.emplace(name, open_folder_of(path));
  }
  if (struct stat status{}; folders.contains(name) && fstat(successor, &status) == 0) {
    struct flock mark = mark_of(status.st_ino, F_RDLCK);
    fcntl(*folders.at(name), F_OFD_SETLK, &mark);
  }
}

} // namespace

void check_not_being_replaced(const std::string& path) {
  struct stat status{};
  checked(stat(path.c_str(), &status), "read");
  struct flock mark = mark_of(status.st_ino, F_WRLCK);
  const bool is_marked =
      fcntl(*open_folder_of(path), F_OFD_GETLK, &mark) == 0 && mark.l_type != F_UNLCK;
  const auto changed = std::chrono::system_clock::from_time_t(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  // A time still to come is a file server's clock, not a change.
  if (is_marked || (changed > process_start && changed <= std::chrono::system_clock::now())) {
    throw_changed_meanwhile();
  }
}

void replace_original(const std::string& path, FileVersion version, int successor,
                      const std::function<void()>& replace) {
  // Another texel holds this lock for an instant. Whoever holds it for longer is not replacing.
  const auto original = own_descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  for (int tries = 0; tries < 1000 && flock(*original, LOCK_EX | LOCK_NB) != 0 && errno == EAGAIN;
       ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (file_status(path).version() != version) {
    throw_changed_meanwhile();
  }
  mark_as_replaced(path, successor);
  replace();
  // Whether or not this succeeds, a crash leaves one of the two files whole.
  fsync(*open_folder_of(path));
}

} // namespace texel
