#pragma once

#include <string>
#include <string_view>

namespace texel {

/// A file in the temporary folder, for a library that insists on a real path. It goes with this.
class NamedTemporary {
public:
  explicit NamedTemporary(std::string_view text);
  NamedTemporary(const NamedTemporary&) = delete;
  NamedTemporary& operator=(const NamedTemporary&) = delete;
  ~NamedTemporary();

  const std::string& path() const { return path_; }

private:
  NamedTemporary();

  std::string path_;
  int descriptor_;
};

} // namespace texel
