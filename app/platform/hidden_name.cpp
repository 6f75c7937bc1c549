#include "platform/hidden_name.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <mutex>
#include <random>
#include <set>

namespace texel {
namespace {

constexpr std::string_view hidden_prefix = ".texel-";
constexpr std::string_view hidden_suffix = ".part";

std::shared_mutex abandoning;
std::mutex hidden_mutex;
std::set<std::string> hidden_paths;

void remove_with_contents(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

} // namespace

HiddenName::HiddenName(const std::string& folder, const std::function<void(const char*)>& create) {
  std::random_device random;
  path_ =
      fmt::format("{}/{}{:08x}{:08x}{}", folder, hidden_prefix, random(), random(), hidden_suffix);
  const auto steady = put_off_abandoning();
  create(path_.c_str());
  const std::lock_guard lock(hidden_mutex);
  hidden_paths.insert(path_);
}

HiddenName::~HiddenName() {
  const auto steady = put_off_abandoning();
  remove_with_contents(path_);
  const std::lock_guard lock(hidden_mutex);
  hidden_paths.erase(path_);
}

bool is_unfinished_output(std::string_view name) {
  return name.starts_with(hidden_prefix) && name.ends_with(hidden_suffix);
}

void abandon_outputs() {
  abandoning.lock();
  for (const std::string& path : hidden_paths) {
    remove_with_contents(path);
  }
}

std::shared_lock<std::shared_mutex> put_off_abandoning() { return std::shared_lock(abandoning); }

} // namespace texel
