#pragma once

#include "platform/files.hpp"
#include "platform/hidden_name.hpp"

#include <memory>
#include <optional>
#include <string>

namespace texel {

/// What to do about a file that has the output's name.
enum class Replace : std::uint8_t { never, yes };

/// Where the bytes wait until the file is whole.
enum class Staging : std::uint8_t {
  nameless, ///< Leaves nothing even if the process is killed. On NFS and FAT it becomes `hidden`.
  hidden,   ///< Under a hidden name beside the output.
};

/// A file that appears under its name whole, or not at all. `standard_stream` is stdout.
class OutputFile {
public:
  /// Creates the folders on the way. A replaced file hands on its owner and permissions.
  OutputFile(std::string path, Replace replace, Staging staging = Staging::nameless);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() = default;

  Sink sink() const;
  /// Of what has been written.
  std::uint64_t length() const;
  /// Gives the file its name, and returns its length. If it replaces the only copy of its source,
  /// give that file's version: it must still be so, and the new file reaches the disk first.
  std::uint64_t commit(std::optional<FileVersion> original = {},
                       std::optional<std::int64_t> modified_ns = {});

private:
  void take_name();

  std::string path_;
  Replace replace_;
  std::string folder_;
  std::unique_ptr<HiddenName> hidden_; ///< Null while the file has no name.
  std::shared_ptr<const int> descriptor_;
};

} // namespace texel
