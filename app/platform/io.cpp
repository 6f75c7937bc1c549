#include "platform/io.hpp"

#include "core/environment.hpp"
#include "platform/descriptor.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace texel {
namespace {

// Large enough that system calls do not show, small enough to stay in the cache.
constexpr std::size_t io_piece_bytes = 128 << 10;

struct stat status_of_descriptor(int descriptor) {
  struct stat status = {};
  system_call("read", [&] { return ::fstat(descriptor, &status); });
  return status;
}

} // namespace

void throw_truncated() { throw Error("the file is truncated"); }

Source::Source(std::shared_ptr<const int> descriptor)
    : descriptor_(std::move(descriptor)), size_(status_of_descriptor(*descriptor_).st_size) {}

Source Source::open(const std::filesystem::path& path) {
  const auto file = own_descriptor(
      system_call("open", [&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); }));
  return from_descriptor(*file);
}

Source Source::from_descriptor(int descriptor) {
  if (S_ISREG(status_of_descriptor(descriptor).st_mode) && ::lseek(descriptor, 0, SEEK_CUR) == 0) {
    return Source(own_descriptor(
        system_call("open", [&] { return ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0); })));
  }
  auto copy = temporary_file();
  const Sink sink = Sink::to_descriptor(*copy);
  Bytes piece(io_piece_bytes);
  while (const std::size_t count =
             system_call("read", [&] { return ::read(descriptor, piece.data(), piece.size()); })) {
    sink.write({piece.data(), count});
  }
  return Source(std::move(copy));
}

Source Source::from_bytes(ByteSpan bytes) {
  auto file = own_descriptor(
      system_call("make a file in memory", [] { return ::memfd_create("texel", MFD_CLOEXEC); }));
  Sink::to_descriptor(*file).write(bytes);
  return Source(std::move(file));
}

std::string Source::path() const { return path_of_descriptor(*descriptor_); }

std::size_t Source::read_some(std::uint64_t offset, std::span<std::uint8_t> target) const {
  std::size_t done = 0;
  while (done < target.size() && offset < size_ && offset + done < size_) {
    const auto count = system_call("read", [&] {
      return ::pread(*descriptor_, &target[done], target.size() - done,
                     static_cast<off_t>(offset + done));
    });
    if (count == 0) {
      break;
    }
    done += count;
  }
  return done;
}

void Source::read(std::uint64_t offset, std::span<std::uint8_t> target) const {
  if (read_some(offset, target) < target.size()) {
    throw_truncated();
  }
}

Bytes Source::read(std::uint64_t offset, std::uint64_t count) const {
  if (offset > size_ || count > size_ - offset) {
    throw_truncated();
  }
  Bytes bytes(count);
  read(offset, bytes);
  return bytes;
}

Bytes Source::head(std::size_t count) const {
  return read(0, std::min<std::uint64_t>(count, size_));
}

std::shared_ptr<const ByteSpan> Source::map() const {
  void* start = nullptr;
  system_call("map the file", [&] {
    start = ::mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, *descriptor_, 0);
    return start == MAP_FAILED ? -1 : 0;
  });
  return {new ByteSpan(static_cast<const std::uint8_t*>(start), size_),
          [start](const ByteSpan* mapped) {
            ::munmap(start, mapped->size());
            delete mapped;
          }};
}

SourceCursor::SourceCursor(Source source, std::uint64_t offset)
    : source_(std::move(source)), buffer_offset_(offset) {}

void SourceCursor::seek(std::uint64_t target) {
  if (target < buffer_offset_ || target > buffer_offset_ + buffer_.size()) {
    buffer_.clear();
    buffer_offset_ = target;
  }
  used_ = target - buffer_offset_;
}

ByteSpan SourceCursor::take(std::size_t most) {
  if (used_ == buffer_.size()) {
    if (at_end()) {
      throw_truncated();
    }
    // The first piece is small, since often only the headers are wanted.
    const std::size_t piece = buffer_.empty() ? io_piece_bytes / 16 : io_piece_bytes;
    buffer_offset_ = offset();
    used_ = 0;
    buffer_.resize(std::min<std::uint64_t>(piece, source_.size() - buffer_offset_));
    source_.read(buffer_offset_, buffer_);
  }
  const ByteSpan taken(&buffer_[used_], std::min(most, buffer_.size() - used_));
  used_ += taken.size();
  return taken;
}

void SourceCursor::read(std::span<std::uint8_t> target) {
  while (!target.empty()) {
    const ByteSpan piece = take(target.size());
    std::copy(piece.begin(), piece.end(), target.begin());
    target = target.subspan(piece.size());
  }
}

Sink Sink::to_descriptor(int descriptor) {
  const auto write_all = [descriptor](ByteSpan bytes) {
    while (!bytes.empty()) {
      bytes = bytes.subspan(
          system_call("write", [&] { return ::write(descriptor, bytes.data(), bytes.size()); }));
    }
  };
  return {write_all, descriptor};
}

Sink Sink::to_bytes(Bytes& bytes) {
  return {[&bytes](ByteSpan more) { bytes.insert(bytes.end(), more.begin(), more.end()); }};
}

bool Sink::is_random_access() const {
  struct stat status = {};
  return ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0 &&
         (::fcntl(descriptor, F_GETFL) & (O_ACCMODE | O_APPEND)) == O_RDWR;
}

void Sink::seek(std::uint64_t offset) const {
  system_call("seek in the output",
              [&] { return ::lseek(descriptor, static_cast<off_t>(offset), SEEK_SET); });
}

void Sink::seek_to_end() const { seek(status_of_descriptor(descriptor).st_size); }

std::size_t Sink::read_back(std::uint64_t offset, std::span<std::uint8_t> target) const {
  return system_call("read the output back", [&] {
    return ::pread(descriptor, target.data(), target.size(), static_cast<off_t>(offset));
  });
}

SeekableSink::SeekableSink(Sink target)
    : target_(std::move(target)), spool_(target_.is_random_access() ? nullptr : temporary_file()),
      sink_(spool_ ? Sink::to_descriptor(*spool_) : target_) {}

void SeekableSink::finish() const {
  if (spool_) {
    sink_.seek(0);
    copy_bytes(Source::from_descriptor(*spool_), target_);
  } else {
    sink_.seek_to_end();
  }
}

std::string temporary_folder() { return folder_from_environment({{"TMPDIR"}}, "/tmp"); }

std::shared_ptr<const int> temporary_file() {
  std::string name = temporary_folder() + "/texel-XXXXXX";
  auto file = own_descriptor(system_call("make a temporary file (see TMPDIR)",
                                         [&] { return ::mkostemp(name.data(), O_CLOEXEC); }));
  ::unlink(name.c_str());
  return file;
}

void copy_bytes(const Source& source, const Sink& sink) {
  for (SourceCursor cursor(source); !cursor.at_end();) {
    sink.write(cursor.take());
  }
}

} // namespace texel
