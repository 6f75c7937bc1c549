#include "batch/walk.hpp"

#include "codec/codec.hpp"
#include "core/text.hpp"
#include "platform/output_file.hpp"

#include <algorithm>

namespace texel::batch {
namespace {

/// These start as a TIFF does, but their first page is only a preview.
bool is_camera_raw(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 16> extensions = {
      ".3fr", ".arw", ".cr2", ".dcr", ".dng", ".erf", ".iiq", ".kdc",
      ".mef", ".mos", ".nef", ".nrw", ".pef", ".sr2", ".srf", ".srw"};
  return std::count(extensions.begin(), extensions.end(), lower_case(path.extension().string())) >
         0;
}

bool has_image_signature(const std::string& path) {
  try {
    return detect_format(Source::open(path)).has_value();
  } catch (const Error&) {
    return false;
  }
}

/// A file named as an image counts as one, so that it is reported if it is damaged.
bool counts_as_image(const FoundFile& file, const std::string& name) {
  // macOS keeps the attributes of "x.jpg" in "._x.jpg".
  const bool named_so = format_of_extension(name).has_value() && !name.starts_with("._");
  if (!file.status.exists()) {
    return named_so || file.status.error != std::errc::no_such_file_or_directory;
  }
  return file.status.kind == FileKind::regular &&
         (named_so ||
          (!is_camera_raw(name) && !is_unfinished_output(name) && has_image_signature(file.path)));
}

std::vector<std::string> sorted_names(const std::string& folder, std::error_code& error) {
  std::vector<std::string> names;
  std::filesystem::directory_iterator entry(folder, error);
  for (; !error && entry != end(entry); entry.increment(error)) {
    names.push_back(entry->path().filename().string());
  }
  std::sort(names.begin(), names.end());
  return names;
}

struct Walker {
  std::optional<FileId> excluded;
  const std::function<void(const FoundFile&)>& visit;
  std::vector<FileId> ancestors;
  std::size_t not_images = 0;

  void enter(FoundFile folder) {
    std::vector<std::string> names;
    if (std::count(ancestors.begin(), ancestors.end(), folder.status.id) > 0) {
      folder.status.error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    } else {
      names = sorted_names(folder.path, folder.status.error);
    }
    if (folder.status.error) {
      visit(folder);
    }
    ancestors.push_back(folder.status.id);
    const std::string prefix = folder.path.ends_with('/') ? folder.path : folder.path + '/';
    for (const std::string& name : names) {
      FoundFile file{prefix + name, folder.subfolder, file_status(prefix + name)};
      if (file.status.kind == FileKind::folder) {
        file.subfolder += name + '/';
        if (file.status.id != excluded) {
          enter(std::move(file));
        }
      } else if (counts_as_image(file, name)) {
        visit(file);
      } else {
        ++not_images;
      }
    }
    ancestors.pop_back();
  }
};

} // namespace

std::size_t walk_input(const std::string& input, std::optional<FileId> excluded,
                       const std::function<void(const FoundFile&)>& visit) {
  const FoundFile root{input, {}, file_status(input == standard_stream ? "/dev/stdin" : input)};
  if (root.status.kind != FileKind::folder) {
    visit(root);
    return 0;
  }
  Walker walker{excluded, visit};
  walker.enter(root);
  return walker.not_images;
}

} // namespace texel::batch
