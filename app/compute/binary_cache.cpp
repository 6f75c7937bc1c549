#include "compute/binary_cache.hpp"

#include "compute/cache_folder.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace texel {
namespace {

std::filesystem::path binary_path(const std::string& key) {
  const std::string folder = cache_folder();
  return folder.empty() ? "" : folder + "/programs/" + fingerprint(key);
}

// A driver may crash on a damaged binary, so a file ends with the fingerprint of the rest.
std::string sealed(const std::string& key, const std::string& binary) {
  return key + binary + fingerprint(binary);
}

} // namespace

std::string load_binary(const std::string& key) {
  std::ostringstream file;
  file << std::ifstream(binary_path(key), std::ios::binary).rdbuf();
  const std::string text = std::move(file).str();
  const std::size_t overhead = sealed(key, "").size();
  if (text.size() <= overhead) {
    return "";
  }
  std::string binary = text.substr(key.size(), text.size() - overhead);
  return sealed(key, binary) == text ? binary : "";
}

void store_binary(const std::string& key, const std::function<std::string()>& binary) {
  const std::filesystem::path path = binary_path(key);
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  if (!std::filesystem::is_directory(path.parent_path(), ignored)) {
    return;
  }
  const std::string text = sealed(key, binary());
  // Other processes may be reading the file, or writing it too.
  const std::string temporary = path.string() + "." + std::to_string(std::random_device()());
  std::ofstream(temporary, std::ios::binary) << text;
  std::filesystem::rename(temporary, path, ignored);
  std::filesystem::remove(temporary, ignored);
}

} // namespace texel
