#pragma once

#include "platform/output_file.hpp"

#include <atomic>
#include <span>

namespace texel {

/// Files and folders of one folder that appear together and whole, or not at all.
class OutputGroup {
public:
  /// Creates the folders on the way.
  OutputGroup(const std::string& folder, Replace replace);

  // Names are relative to the folder. Threads may add at the same time.
  void add_folder(const std::string& name);
  void add_file(const std::string& name, ByteSpan contents);

  /// Moves these into place, and returns the bytes of all files. The last is there only while the
  /// others are complete. With `modified_ns`, it gets that date.
  std::uint64_t commit(std::span<const std::string> names, std::optional<std::int64_t> modified_ns);

private:
  std::string staged(const std::string& name) const { return hidden_.path() + "/new/" + name; }

  std::string folder_;
  Replace replace_;
  HiddenName hidden_;
  std::atomic<std::uint64_t> bytes_ = 0;
};

} // namespace texel
