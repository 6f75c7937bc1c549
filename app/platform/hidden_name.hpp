#pragma once

#include <functional>
#include <shared_mutex>
#include <string>

namespace texel {

/// A name beside an output. The file or folder under it is removed unless it is renamed first.
class HiddenName {
public:
  HiddenName(const std::string& folder, const std::function<void(const char*)>& create);
  HiddenName(const HiddenName&) = delete;
  HiddenName& operator=(const HiddenName&) = delete;
  ~HiddenName();

  const std::string& path() const { return path_; }

private:
  std::string path_;
};

/// Whether a file's or a folder's name is that of an unfinished output.
bool is_unfinished_output(std::string_view name);

/// For a process about to exit: removes unfinished outputs, and blocks whoever starts another.
void abandon_outputs();

/// `abandon_outputs` waits for as long as this is held.
[[nodiscard]] std::shared_lock<std::shared_mutex> put_off_abandoning();

} // namespace texel
