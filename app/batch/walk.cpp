#include "batch/walk.hpp"

#include "codec/codec.hpp"
#include "platform/output_file.hpp"

#include <algorithm>

namespace texel::batch {
namespace {

/// A file named as an image counts as one, so that it is reported if it is damaged.
bool is_named_as_image(const FoundFile& file, const std::string& name) {
  // macOS keeps the attributes of "x.jpg" in "._x.jpg".
  const bool named_so = format_of_extension(name).has_value() && !name.starts_with("._");
  if (!file.status.exists()) {
    return named_so || file.status.error != std::errc::no_such_file_or_directory;
  }
  return named_so && file.status.kind == FileKind::regular;
}

std::optional<Source> open_for_a_look(const FoundFile& file, const std::string& name) {
  if (file.status.kind != FileKind::regular || is_unfinished_output(name) ||
      name.starts_with("._")) {
    return std::nullopt;
  }
  try {
    return Source::open(file.path);
  } catch (const Error&) {
    return std::nullopt;
  }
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
  PassedOver& passed_over;
  std::vector<FileId> ancestors;

  void judge_by_content(const FoundFile& file, const std::string& name) {
    const std::optional<Source> source = open_for_a_look(file, name);
    if (const std::string_view kind = source ? unread_image_kind(*source, name) : "";
        !kind.empty()) {
      passed_over.unread_images.push_back({file.path, kind});
    } else if (source && detect_format(*source)) {
      visit(file);
    } else {
      ++passed_over.not_images;
    }
  }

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
      FoundFile file{prefix + name, folder.subfolder, file_status(prefix + name), true};
      if (file.status.kind == FileKind::folder) {
        file.subfolder += name + '/';
        if (file.status.id != excluded && !is_unfinished_output(name)) {
          enter(std::move(file));
        }
      } else if (is_named_as_image(file, name)) {
        visit(file);
      } else {
        judge_by_content(file, name);
      }
    }
    ancestors.pop_back();
  }
};

} // namespace

void walk_input(const std::string& input, std::optional<FileId> excluded, PassedOver& passed_over,
                const std::function<void(const FoundFile&)>& visit) {
  const FoundFile root{input, {}, file_status(input == standard_stream ? "/dev/stdin" : input)};
  if (root.status.kind != FileKind::folder) {
    visit(root);
  } else {
    Walker{excluded, visit, passed_over}.enter(root);
  }
}

} // namespace texel::batch
