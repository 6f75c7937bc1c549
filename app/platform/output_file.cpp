#include "platform/output_file.hpp"

#include "platform/descriptor.hpp"
#include "platform/original.hpp"
#include "platform/placing.hpp"

#include <cstdio>
#include <fcntl.h>

namespace texel {

OutputFile::OutputFile(std::string path, Replace replace, Staging staging)
    : path_(std::move(path)), replace_(replace) {
  if (path_ == standard_stream) {
    descriptor_ = temporary_file();
    return;
  }
  folder_ = created_folder(std::filesystem::path(path_).parent_path());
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

Sink OutputFile::sink() const { return Sink::to_descriptor(*descriptor_); }

std::uint64_t OutputFile::length() const { return lseek(*descriptor_, 0, SEEK_END); }

std::uint64_t OutputFile::commit(std::optional<FileVersion> original,
                                 std::optional<std::int64_t> modified_ns) {
  const std::uint64_t bytes = length();
  if (path_ == standard_stream) {
    lseek(*descriptor_, 0, SEEK_SET);
    copy_bytes(Source::from_descriptor(*descriptor_), Sink::to_descriptor(STDOUT_FILENO));
    return bytes;
  }
  if (original) {
    checked(fsync(*descriptor_), "write the output");
  }
  // A network file system reports a full disk only when a descriptor is closed.
  checked(close(dup(*descriptor_)), "write the output");
  if (modified_ns) {
    set_modified(*descriptor_, *modified_ns);
  }
  if (original) {
    replace_original(path_, *original, *descriptor_, [this] { take_name(); });
  } else {
    take_name();
  }
  return bytes;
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
    checked(rename(hidden_->path().c_str(), path_.c_str()), action);
  } else if (!hidden_) {
    link_as(path_.c_str());
  } else {
    checked(rename_unless_taken(hidden_->path().c_str(), path_.c_str()), action);
  }
  hidden_.reset();
}

} // namespace texel
