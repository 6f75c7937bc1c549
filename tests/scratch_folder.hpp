#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace texel::test {

/// A folder that is removed afterwards.
class ScratchFolder {
public:
  ScratchFolder() {
    if (mkdtemp(path_.data()) == nullptr) {
      throw std::runtime_error("cannot make " + path_);
    }
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  std::filesystem::path operator/(std::string_view name) const {
    return std::filesystem::path(path_) / name;
  }

private:
  std::string path_ = ::testing::TempDir() + "texel-test-XXXXXX";
};

/// Runs each test in an empty working folder of its own.
class InScratchFolder : public testing::Test {
protected:
  void SetUp() override { std::filesystem::current_path(folder_ / ""); }
  void TearDown() override { std::filesystem::current_path(previous_); }

private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  ScratchFolder folder_;
};

inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::filesystem::create_directories(absolute(path).parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
}

inline std::string file_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// Relative to the folder, hidden ones included. Empty if there is no such folder.
inline std::set<std::string> files_below(const std::filesystem::path& folder) {
  std::set<std::string> names;
  std::error_code missing;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, missing)) {
    if (!entry.is_directory()) {
      names.insert(entry.path().lexically_relative(folder).string());
    }
  }
  return names;
}

/// Matches a callable that throws an `Exception` whose message holds all of the parts.
template <typename Exception, typename... Parts> auto throws_naming(const Parts&... parts) {
  return testing::ThrowsMessage<Exception>(testing::AllOf(testing::HasSubstr(parts)...));
}

} // namespace texel::test
