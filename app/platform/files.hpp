#pragma once

#include "platform/io.hpp"

#include <compare>
#include <cstdint>
#include <string>
#include <system_error>

namespace texel {

/// The same for every spelling of a file and every link to it.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  bool operator==(const FileId&) const = default;
  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the comparison with 0 that this implies.
  std::strong_ordering operator<=>(const FileId&) const = default;
};

/// Changes whenever a file is saved, and is the same on every machine that sees the file.
struct FileVersion {
  std::uint64_t bytes = 0;
  std::int64_t modified_ns = 0;

  bool operator==(const FileVersion&) const = default;
};

enum class FileKind : std::uint8_t { unreachable, regular, folder, special };

struct FileStatus {
  FileKind kind = FileKind::unreachable;
  FileId id;
  std::uint64_t bytes = 0;
  std::int64_t modified_ns = 0;
  std::error_code error; ///< Why it is unreachable.

  FileVersion version() const { return {bytes, modified_ns}; }
  bool exists() const { return kind != FileKind::unreachable; }
};

/// Follows symbolic links.
FileStatus file_status(const std::string& path);

/// The name that stands for stdin and stdout.
constexpr std::string_view standard_stream = "-";

/// Opens a file, a pipe or `standard_stream`.
Source open_input(const std::string& path);

} // namespace texel
