#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace texel {

using Bytes = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

[[noreturn]] void throw_truncated();

/// A file's bytes, read on demand at any offset. Copies share one open file, and threads may share
/// them.
class Source {
public:
  /// A pipe or device is first copied to a temporary file that has no name.
  static Source open(const std::filesystem::path& path);
  /// The same for what is left of an open file, such as stdin. The caller still owns it.
  static Source from_descriptor(int descriptor);
  static Source from_bytes(ByteSpan bytes);

  std::uint64_t size() const { return size_; }
  /// A name for the open file, for libraries that take nothing else.
  std::string path() const;

  /// Fills `target` unless the file ends first, and returns the count.
  std::size_t read_some(std::uint64_t offset, std::span<std::uint8_t> target) const;
  /// Throws if the file ends first.
  void read(std::uint64_t offset, std::span<std::uint8_t> target) const;
  Bytes read(std::uint64_t offset, std::uint64_t count) const;
  /// The first `count` bytes, or all if there are fewer.
  Bytes head(std::size_t count) const;
  /// The whole file, for libraries that want it in one piece. Pages are read when touched.
  std::shared_ptr<const ByteSpan> map() const;

private:
  explicit Source(std::shared_ptr<const int> descriptor);

  std::shared_ptr<const int> descriptor_;
  std::uint64_t size_ = 0;
};

/// Reads a source in order, through a buffer. Running past its end is an Error.
class SourceCursor {
public:
  explicit SourceCursor(Source source, std::uint64_t offset = 0);

  std::uint64_t offset() const { return buffer_offset_ + used_; }
  bool at_end() const { return offset() >= source_.size(); }
  std::uint64_t left() const { return at_end() ? 0 : source_.size() - offset(); }
  void seek(std::uint64_t target);
  /// The next 1 to `most` bytes, valid until the next call.
  ByteSpan take(std::size_t most = SIZE_MAX);
  void read(std::span<std::uint8_t> target);

private:
  Source source_;
  Bytes buffer_;
  std::uint64_t buffer_offset_;
  std::size_t used_ = 0;
};

/// Where an encoder's bytes go. Whatever a write throws comes out of the encoder's call.
struct Sink {
  std::function<void(ByteSpan)> write;
  /// TIFF has to seek: it writes an empty file opened with O_RDWR in place, and reaches any other
  /// sink through a temporary file.
  int descriptor = -1;

  /// The caller owns, syncs and closes the descriptor.
  static Sink to_descriptor(int descriptor);
  /// Appends to `bytes`.
  static Sink to_bytes(Bytes& bytes);

  /// Whether this is an empty file that can be sought in and read back.
  bool is_random_access() const;
  void seek(std::uint64_t offset) const;
  void seek_to_end() const;
  std::size_t read_back(std::uint64_t offset, std::span<std::uint8_t> target) const;
};

/// A sink that is random-access: the one given if it is, and else a temporary file before it.
class SeekableSink {
public:
  explicit SeekableSink(Sink target);

  const Sink& sink() const { return sink_; }
  /// Hands the whole file on.
  void finish() const;

private:
  Sink target_;
  std::shared_ptr<const int> spool_;
  Sink sink_;
};

std::string temporary_folder();

/// An open file in the temporary folder that has no name, and closes with its last owner.
std::shared_ptr<const int> temporary_file();

/// Passes all of `source` to `sink`, a piece at a time.
void copy_bytes(const Source& source, const Sink& sink);

} // namespace texel
