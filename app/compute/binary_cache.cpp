#include "compute/binary_cache.hpp"

#include "compute/cache_folder.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace texel {
namespace {

bool stores_binaries = true;

struct PreparedPrograms {
  std::filesystem::path folder;
  bool adds = false;
};

PreparedPrograms& prepared_programs() {
  static PreparedPrograms programs;
  return programs;
}

std::filesystem::path cached_programs() {
  const std::string folder = cache_folder();
  return folder.empty() ? "" : folder + "/programs";
}

// A driver may crash on a damaged binary, so a file ends with the fingerprint of the rest.
std::string sealed(const std::string& key, const std::string& binary) {
  return key + binary + fingerprint(binary);
}

std::string load_from(const std::filesystem::path& folder, const std::string& key) {
  if (folder.empty()) {
    return "";
  }
  std::ostringstream file;
  file << std::ifstream(folder / fingerprint(key), std::ios::binary).rdbuf();
  const std::string text = std::move(file).str();
  const std::size_t overhead = sealed(key, "").size();
  if (text.size() <= overhead) {
    return "";
  }
  std::string binary = text.substr(key.size(), text.size() - overhead);
  return sealed(key, binary) == text ? binary : "";
}

bool store_in(const std::filesystem::path& folder, const std::string& key,
              const std::function<std::string()>& binary) {
  const std::filesystem::path path = folder / fingerprint(key);
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  if (!std::filesystem::is_directory(folder, ignored)) {
    return false;
  }
  const std::string text = sealed(key, binary());
  // Other processes may be reading the file, or writing it too.
  const std::string temporary = path.string() + "." + std::to_string(std::random_device()());
  std::ofstream(temporary, std::ios::binary) << text;
  std::error_code failure;
  std::filesystem::rename(temporary, path, failure);
  std::filesystem::remove(temporary, ignored);
  return !failure;
}

} // namespace

void use_prepared_programs(std::filesystem::path folder, bool adds) {
  prepared_programs() = {std::move(folder), adds};
}

void store_no_binaries() { stores_binaries = false; }

std::string load_binary(const std::string& key) {
  const std::string binary = load_from(prepared_programs().folder, key);
  return !binary.empty() || prepared_programs().adds ? binary : load_from(cached_programs(), key);
}

void store_binary(const std::string& key, const std::function<std::string()>& binary) {
  if (stores_binaries &&
      (!prepared_programs().adds || !store_in(prepared_programs().folder, key, binary))) {
    store_in(cached_programs(), key, binary);
  }
}

} // namespace texel
