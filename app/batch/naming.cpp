#include "batch/naming.hpp"

#include "batch/deep_zoom.hpp"
#include "core/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace texel::batch {
namespace {

using Path = std::filesystem::path;

bool names_an_output(const Path& path) {
  return format_of_extension(path) || names_deep_zoom(path);
}

/// Only an image's extension is cut off: "scan.2024" is all stem.
std::string stem_of(const Path& path) {
  if (path == standard_stream) {
    return "stdin";
  }
  return names_an_output(path) ? path.stem().string() : path.filename().string();
}

/// `--format tif` gives ".tif" and `--format tiff` ".tiff", but JPEG files are known as ".jpg".
std::string typed_extension(std::string_view typed) {
  std::string extension = lower_case(stripped(typed));
  extension.erase(0, extension.starts_with('.') ? 1 : 0);
  if (extension == "dzi") {
    return extension;
  }
  const FileFormat format = parse_file_format(typed);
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
         (has_one_file(request) && !request.inputs_from_list && names_an_output(path) &&
          file_status(path).kind != FileKind::folder);
}

/// Two widths make the same image if they are the same size at every step, as where neither may
/// enlarge it.
bool give_same_image(const Pipeline& first, const Pipeline& second, Shape source) {
  const auto shapes_of = [source](const Pipeline& pipeline) {
    std::vector<Shape> shapes = {source};
    for (const Pipeline& single : pipeline.one_by_one()) {
      shapes.push_back(single.result_shape(shapes.back()));
    }
    return shapes;
  };
  return shapes_of(first) == shapes_of(second);
}

} // namespace

Naming::Naming(const Request& request)
    : request_(request), destination_(resolved(request.destination)),
      is_single_file_(names_single_file(request)),
      name_(destination_.name.value_or(NameTemplate("{stem}.{ext}"))) {
  if (!destination_.format.empty()) {
    for (const std::string_view typed : split(destination_.format, ',')) {
      std::string extension = typed_extension(typed);
      check_options(output_at({}, extension).format, request.recipe.encoding);
      if (!std::ranges::contains(extensions_, extension)) {
        extensions_.push_back(std::move(extension));
      }
    }
  }
  check_destination();
}

void Naming::check_destination() const {
  const std::string& path = destination_.path;
  if (path.empty() && !destination_.in_place) {
    throw UsageError("say where the results go: -o FOLDER, -o FILE or --in-place");
  }
  if (path == standard_stream &&
      (!has_one_file(request_) || request_.recipe.pipelines.size() > 1 || extensions_.size() > 1 ||
       name_.uses_page() || std::ranges::contains(extensions_, "dzi"))) {
    throw UsageError("-o - takes one image; give a folder for several");
  }
  if (is_single_file_ && extensions_.size() > 1) {
    throw UsageError(fmt::format("-o {} names one file; give a folder for several formats", path));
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

std::vector<std::string> Naming::extensions_for(const Job& job) const {
  if (is_single_file_ && destination_.path != standard_stream) {
    return {Path(destination_.path).extension().string().substr(1)};
  }
  if (!extensions_.empty()) {
    return extensions_;
  }
  const std::optional<FileFormat> named = format_of_extension(job.input);
  if (request_.recipe.makes_pyramids && named != FileFormat::tiff) {
    return {"tif"};
  }
  return {named ? Path(job.input).extension().string().substr(1)
                : std::string(extension_of(open_decoder(job, request_.recipe).format()))};
}

/// The path's own extension decides its format, if it has one.
Output Naming::output_at(std::string path, const std::string& extension) const {
  const Path telling = names_an_output(path) ? path : "x." + extension;
  if (names_deep_zoom(telling)) {
    return {std::move(path), parse_file_format(destination_.tile_extension), Pyramid::deep_zoom};
  }
  const FileFormat format = *format_of_extension(telling);
  const bool is_pyramid = format == FileFormat::tiff && request_.recipe.makes_pyramids;
  return {std::move(path), format, is_pyramid ? Pyramid::tiff : Pyramid::none};
}

void Naming::name_page(Job& job, const Path& folder, NameFields fields, Shape source,
                       std::span<const Pipeline> pipelines) const {
  const std::vector<std::string> extensions = extensions_for(job);
  for (std::size_t index = 0; index < pipelines.size(); ++index) {
    if (name_.uses_size()) {
      fields.size = pipelines[index].result_shape(source).size;
      if (std::ranges::any_of(pipelines.first(index), [&](const Pipeline& earlier) {
            return give_same_image(earlier, pipelines[index], source);
          })) {
        continue;
      }
    }
    for (const auto& [position, extension] : std::views::enumerate(extensions)) {
      fields.extension = extension;
      Output& output = job.outputs.emplace_back(
          output_at(destination_.path == standard_stream ? destination_.path
                                                         : (folder / name_.expand(fields)).string(),
                    extension));
      output.pipeline = index;
      output.page = name_.uses_page() ? std::optional(fields.page) : std::nullopt;
      const Output asked = extensions_.empty() ? output : output_at({}, extensions_[position]);
      if (asked.format != output.format || asked.pyramid != output.pyramid ||
          (output.pyramid == Pyramid::deep_zoom && !names_deep_zoom(output.path))) {
        throw UsageError(fmt::format("--format {} does not match the name {}", destination_.format,
                                     output.path));
      }
    }
  }
}

void Naming::check_options_apply(const Job& job) const {
  const Recipe& recipe = request_.recipe;
  const auto has = [&](Pyramid kind) {
    return std::ranges::contains(job.outputs, kind, &Output::pyramid);
  };
  const bool has_pyramid = has(Pyramid::tiff) || has(Pyramid::deep_zoom);
  if (!has_pyramid && (recipe.makes_pyramids || recipe.tile)) {
    throw UsageError(
        "a pyramid is --format dzi, or a TIFF with --pyramid; only they have a --tile");
  }
  if (!has(Pyramid::deep_zoom) &&
      (recipe.tile_overlap || destination_.tile_extension != Destination{}.tile_extension)) {
    throw UsageError("--tile-overlap and --tile-format are for --format dzi");
  }
  if (has(Pyramid::tiff) && recipe.tile.value_or(0) % 16 != 0) {
    throw UsageError("a TIFF's --tile must be a multiple of 16, such as 256");
  }
  if (has_pyramid && recipe.max_bytes) {
    throw UsageError("--max-bytes is not for pyramids; set their --quality");
  }
  if (recipe.encoding.colours && (is_single_file_ || !extensions_.empty()) &&
      std::ranges::none_of(job.outputs, takes_colours, &Output::format)) {
    throw UsageError("--colours is for PNG and GIF; choose one with --format");
  }
}

void Naming::name_outputs(Job& job, const std::string& subfolder,
                          const TrimMeasurer& measure) const {
  const Recipe& recipe = request_.recipe;
  if (destination_.path.empty() && job.pipe) {
    throw UsageError(fmt::format("--in-place cannot replace the stream {}; use -o", job.input));
  }
  if (destination_.path.empty() && extensions_.empty() && !destination_.name) {
    // Even under the wrong extension: a PNG named "x.jpg" must not lose its alpha for good.
    const FileFormat format = open_decoder(job, recipe).format();
    if (format == FileFormat::tiff || !recipe.makes_pyramids) {
      job.outputs = {{job.input, format, recipe.makes_pyramids ? Pyramid::tiff : Pyramid::none}};
      check_options_apply(job);
      return;
    }
  }
  const Path model = is_single_file_ ? destination_.path : job.input;
  const Path folder = is_single_file_ || destination_.path.empty()
                          ? model.parent_path()
                          : Path(destination_.path) / subfolder;
  const std::string stem = stem_of(model);
  const std::string source_extension = Path(job.input).extension().string().erase(0, 1);
  std::optional<Decoder> decoder;
  if (name_.uses_size() || name_.uses_page()) {
    decoder = open_decoder(job, recipe);
  }
  const int first = recipe.frame.value_or(0);
  const int end = name_.uses_page() && !recipe.frame ? decoder->sequence().frames : first + 1;
  std::vector<Pipeline> pipelines = recipe.pipelines;
  Shape source;
  for (int page = first; page < end; ++page) {
    // The frames of an animation have one size.
    if (name_.uses_size() && (page == first || !is_animation(*decoder))) {
      decoder->seek(page);
      source = upright_shape(decoder->frame());
      pipelines = needs_pixels() ? measure(job, page) : pipelines;
    }
    if (needs_pixels() && page == first) {
      job.trimmed = pipelines;
    }
    name_page(job, folder, {.stem = stem, .source_extension = source_extension, .page = page},
              source, pipelines);
  }
  check_options_apply(job);
}

} // namespace texel::batch
