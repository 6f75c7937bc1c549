#include "batch/file_list.hpp"

#include "core/text.hpp"
#include "platform/files.hpp"
#include "platform/text.hpp"

#include <algorithm>

namespace texel::batch {
namespace {

std::string decode_list(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    return utf16_to_utf8(bytes);
  }
  return std::string(without_byte_order_mark(bytes));
}

std::string resolve_listed_name(const std::string& name) {
  if (name == standard_stream) {
    return "./" + name;
  }
  if (file_status(name).exists()) {
    return name;
  }
  std::string meant(stripped(name));
  if (meant.size() > 2 && meant.front() == '"' && meant.back() == '"') {
    meant = meant.substr(1, meant.size() - 2);
  }
  std::replace(meant.begin(), meant.end(), '\\', '/');
  return file_status(meant).exists() ? meant : name;
}

} // namespace

std::vector<std::string> parse_file_list(std::string_view bytes) {
  using namespace std::string_view_literals;
  const std::string text = decode_list(bytes);
  const std::string_view separators = text.find('\0') == std::string::npos ? "\r\n"sv : "\0"sv;
  std::vector<std::string> names;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    std::string name = text.substr(start, end - start);
    if (!stripped(name).empty()) {
      names.push_back(std::move(name));
    }
    start = end + 1;
  }
  return names;
}

std::vector<std::string> read_file_list(const std::string& path) {
  const Source source = open_input(path);
  const Bytes bytes = source.read(0, source.size());
  std::vector<std::string> names = parse_file_list(std::string(bytes.begin(), bytes.end()));
  std::transform(names.begin(), names.end(), names.begin(), resolve_listed_name);
  return names;
}

} // namespace texel::batch
