#include "report/file.hpp"

#include "codec/codec.hpp"
#include "platform/files.hpp"
#include "platform/output_file.hpp"

#include <fmt/core.h>

namespace texel::report {
namespace {

/// Where a path leads, through links and through folders that are yet to be made.
std::string resolved(const std::string& path) {
  std::error_code unreachable;
  const auto whole =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path), unreachable);
  // The first call leaves the links that follow a ".." out of a missing folder.
  return unreachable ? path : std::filesystem::weakly_canonical(whole, unreachable).string();
}

} // namespace

void check_destination(std::string_view option, const std::string& path,
                       std::span<const std::string> kept) {
  const auto refuse = [&](const std::string& why) {
    throw UsageError(fmt::format("{} {} {}", option, path, why));
  };
  if (path.empty() || path.ends_with('/')) {
    refuse("needs the name of a file, or - for stdout");
  }
  if (path == standard_stream) {
    return;
  }
  const std::string target = resolved(path);
  const FileStatus status = file_status(target);
  if (status.exists() && status.kind != FileKind::regular) {
    refuse("is not a regular file; use - for stdout");
  }
  for (const std::string& other : kept) {
    if (!other.empty() && other != standard_stream &&
        (resolved(other) == target || (status.exists() && file_status(other).id == status.id))) {
      refuse("would replace " + other);
    }
  }
  // Most likely the input, taken for the option's value.
  if (format_of_extension(path) || (status.exists() && detect_format(Source::open(target)))) {
    refuse("names an image; give the name of a file to write");
  }
}

void save_text(const std::string& path, std::string_view text) {
  try {
    OutputFile file(path == standard_stream ? path : resolved(path), Replace::yes);
    file.sink().write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
    file.commit();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
  }
}

} // namespace texel::report
