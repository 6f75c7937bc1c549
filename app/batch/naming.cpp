#include "batch/naming.hpp"

#include "core/text.hpp"

#include <fmt/core.h>

namespace texel::batch {
namespace {

using Path = std::filesystem::path;

/// Only an image's extension is cut off: "scan.2024" is all stem.
std::string stem_of(const Path& path) {
  if (path == standard_stream) {
    return "stdin";
  }
  return format_of_extension(path) ? path.stem().string() : path.filename().string();
}

/// `--format tif` gives ".tif" and `--format tiff` ".tiff", but JPEG files are known as ".jpg".
std::string typed_extension(std::string_view typed, FileFormat format) {
  std::string extension = lower_case(stripped(typed));
  extension.erase(0, extension.starts_with('.') ? 1 : 0);
  const bool fits = extension != "jpeg" && format_of_extension("x." + extension) == format;
  return fits ? extension : std::string(extension_of(format));
}

/// "new/../in" leads nowhere until "new" is created, which would hide the files in "in" from the
/// checks.
Destination resolved(Destination destination) {
  const Path path = destination.path;
  Path so_far;
  for (const Path& part : path) {
    so_far /= part;
    if (part == ".." && !file_status(so_far).exists()) {
      destination.path = weakly_canonical(absolute(path)).string();
      break;
    }
  }
  return destination;
}

bool has_one_file(const Request& request) {
  return request.inputs.size() == 1 && file_status(request.inputs[0]).kind != FileKind::folder;
}

/// "scan.pdf" does; "v1.2", "my.photos" and "scan.pdf/" do not.
bool looks_like_a_file(const Path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension.size() >= 3 && extension.size() <= 5 && extension[1] >= 'a' &&
         extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789", 1) ==
             std::string::npos;
}

bool names_single_file(const Request& request) {
  const std::string& path = request.destination.path;
  return path == standard_stream ||
         (has_one_file(request) && !request.inputs_from_list && format_of_extension(path) &&
          file_status(path).kind != FileKind::folder);
}

} // namespace

Naming::Naming(const Request& request)
    : request_(request), destination_(resolved(request.destination)),
      is_single_file_(names_single_file(request)),
      name_(destination_.name.value_or(NameTemplate("{stem}.{ext}"))) {
  if (!destination_.format.empty()) {
    format_ = parse_file_format(destination_.format);
    check_options(*format_, request.recipe.encoding);
  }
  check_destination();
}

void Naming::check_destination() const {
  const std::string& path = destination_.path;
  if (path.empty() && !destination_.in_place) {
    throw UsageError("say where the results go: -o FOLDER, -o FILE or --in-place");
  }
  if (path == standard_stream &&
      (!has_one_file(request_) || request_.recipe.pipelines.size() > 1)) {
    throw UsageError("-o - takes one image; give a folder for several");
  }
  const FileStatus status = file_status(path);
  if (!is_single_file_ && !status.exists() && has_one_file(request_) &&
      !request_.inputs_from_list && looks_like_a_file(path)) {
    throw UsageError(fmt::format("-o {0}: texel does not write {1} files; use an extension such as "
                                 ".png or .jpg, or write {0}/ for a folder",
                                 path, Path(path).extension().string()));
  }
  if (!is_single_file_ && status.exists() && status.kind != FileKind::folder) {
    throw UsageError(fmt::format("-o {} is not a folder; it names a file only for one input, and "
                                 "with an image's extension",
                                 path));
  }
}

std::string Naming::extension_for(const Job& job) const {
  if (is_single_file_ && destination_.path != standard_stream) {
    return Path(destination_.path).extension().string().substr(1);
  }
  if (format_) {
    return typed_extension(destination_.format, *format_);
  }
  if (format_of_extension(job.input)) {
    return Path(job.input).extension().string().substr(1);
  }
  return std::string(extension_of(open_decoder(job, request_.recipe).format()));
}

FileFormat Naming::format_for(const Job& job, const std::string& extension) const {
  const std::string& output = job.outputs.front();
  const FileFormat named =
      format_of_extension(output).value_or(*format_of_extension("x." + extension));
  if (format_ && named != *format_) {
    throw UsageError(
        fmt::format("--format {} does not match the name {}", destination_.format, output));
  }
  return named;
}

void Naming::name_outputs(Job& job, const std::string& subfolder,
                          const TrimMeasurer& measure) const {
  const Recipe& recipe = request_.recipe;
  if (destination_.path.empty() && job.pipe) {
    throw UsageError(fmt::format("--in-place cannot replace the stream {}; use -o", job.input));
  }
  if (destination_.path.empty() && !format_ && !destination_.name) {
    // Even under the wrong extension: a PNG named "x.jpg" must not lose its alpha for good.
    job.format = open_decoder(job, recipe).format();
    job.outputs = {job.input};
    return;
  }
  const std::string extension = extension_for(job);
  if (destination_.path == standard_stream) {
    job.outputs = {destination_.path};
  } else {
    const Path model = is_single_file_ ? destination_.path : job.input;
    const Path folder = is_single_file_ || destination_.path.empty()
                            ? model.parent_path()
                            : Path(destination_.path) / subfolder;
    const Shape source =
        name_.uses_size() ? upright_shape(open_decoder(job, recipe).frame()) : Shape{};
    const std::string source_extension = Path(job.input).extension().string().erase(0, 1);
    if (needs_pixels()) {
      job.trimmed = measure(job);
    }
    for (const Pipeline& pipeline : needs_pixels() ? job.trimmed : recipe.pipelines) {
      const Size size = name_.uses_size() ? pipeline.result_shape(source).size : Size{};
      job.outputs.push_back(
          (folder / name_.expand({stem_of(model), extension, size, source_extension})).string());
    }
  }
  job.format = format_for(job, extension);
}

} // namespace texel::batch
