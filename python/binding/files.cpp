// Loading, saving and the batch.

#include "parts.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/vector.h>

#include <thread>

namespace texel::python {
namespace {

using namespace nb::literals;
using Path = std::filesystem::path;
using OnProgress =
    std::optional<nb::typed<nb::callable, std::optional<bool>(std::size_t, std::size_t)>>;

/// Also looks for Ctrl-C, which only the caller's thread can see.
Progress progress_for(const OnProgress& callback) {
  return [&callback, caller = std::this_thread::get_id()](std::size_t done, std::size_t total) {
    if (!callback && std::this_thread::get_id() != caller) {
      return true;
    }
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error();
    }
    return !callback || !(*callback)(done, total).is(nb::bool_(false));
  };
}

/// Adds the keywords of LoadOptions to a function that takes those first.
template <typename... Own>
void def_loading(nb::module_& module, const char* name,
                 Array (*function)(const LoadOptions&, Own...), const auto&... extra) {
  module.def(
      name,
      [function](Own... own, std::optional<int> frame, const std::optional<DTypeLike>& dtype,
                 bool keep_colours, bool allow_loss, std::int64_t max_pixels) {
        return function({frame, dtype.transform(depth_of), keep_colours, allow_loss, max_pixels},
                        own...);
      },
      extra..., "frame"_a = nb::none(), "dtype"_a = nb::none(), "keep_colours"_a = false,
      "allow_loss"_a = false, "max_pixels"_a = LoadOptions{}.max_pixels);
}

Array load_file(const LoadOptions& options, const Path& path, const Operations& operations,
                const Engine* engine) {
  return array_of(without_gil(
      [&] { return load(or_default(engine), path, pipeline_for(operations), options); }));
}

Array decode_bytes(const LoadOptions& options, const nb::bytes& file, const Operations& operations,
                   const Engine* engine) {
  const std::span bytes(static_cast<const std::byte*>(file.data()), file.size());
  return array_of(without_gil(
      [&] { return decode(or_default(engine), bytes, pipeline_for(operations), options); }));
}

using Paths = nb::typed<nb::iterable, Path>;

std::vector<Path> paths_in(nb::handle given) {
  std::vector<Path> paths(1);
  if (!nb::try_cast(given, paths.front()) && !nb::try_cast(nb::list(given), paths)) {
    throw nb::type_error("each path must be a string or an os.PathLike");
  }
  return paths;
}

Array load_files(const LoadOptions& options, const Paths& given, const Operations& operations,
                 const OnProgress& progress, const Engine* engine) {
  const std::vector<Path> paths = paths_in(given);
  return array_of(without_gil([&] {
    return load_batch(or_default(engine), paths, pipeline_for(operations), options,
                      progress_for(progress));
  }));
}

void save_file(const Path& path, const ArrayLike& image, std::optional<int> quality,
               std::optional<int> effort, bool lossless, bool keep_colours, bool overwrite) {
  const Pixels pixels = pixels_of(image);
  without_gil(
      [&] { save(path, pixels.view, {quality, effort, lossless, keep_colours, overwrite}); });
}

nb::bytes encode_bytes(const std::string& format, const ArrayLike& image,
                       std::optional<int> quality, std::optional<int> effort, bool lossless,
                       bool keep_colours) {
  const Pixels pixels = pixels_of(image);
  const auto file = without_gil(
      [&] { return encode(format, pixels.view, {quality, effort, lossless, keep_colours}); });
  return nb::bytes(file.data(), file.size());
}

std::vector<Outcome> convert_files(const std::variant<Path, Paths>& given, const Path& output,
                                   const std::string& options, const Operations& operations,
                                   const OnProgress& progress, const Engine* engine) {
  const auto* one = std::get_if<Path>(&given);
  const std::vector<Path> inputs =
      one != nullptr ? std::vector{*one} : paths_in(std::get<Paths>(given));
  return without_gil([&] {
    return convert(or_default(engine), inputs, output, options, pipeline_for(operations),
                   progress_for(progress));
  });
}

} // namespace

void bind_files(nb::module_& module) {
  const auto pipeline = "pipeline"_a = "";
  const auto engine = "engine"_a = nb::none();
  const auto progress = "progress"_a = nb::none();
  def_loading(module, "load", load_file,
              "Reads a file, upright and in sRGB, and runs the operations on it.", "path"_a,
              pipeline, nb::kw_only(), engine);
  def_loading(module, "decode", decode_bytes, "As load(), for a file's bytes.", "data"_a, pipeline,
              nb::kw_only(), engine);
  def_loading(module, "load_batch", load_files,
              "Loads files on all cores, into one array of N x height x width x channels.",
              "paths"_a, pipeline, nb::kw_only(), progress, engine);

  const auto def_saving = [&](const char* name, auto function, const char* help, nb::arg first,
                              const auto&... last) {
    module.def(name, function, first, "image"_a, nb::kw_only(), "quality"_a = nb::none(),
               "effort"_a = nb::none(), "lossless"_a = false, "keep_colours"_a = false, last...,
               help);
  };
  def_saving("save", save_file, "Writes the format that the extension names, whole or not at all.",
             "path"_a, "overwrite"_a = false);
  def_saving("encode", encode_bytes, "The bytes of a file in a format such as 'webp'.", "format"_a);

  nb::class_<Outcome>(module, "Outcome", "What became of one output of a batch.")
      .def_prop_ro("input", [](const Outcome& self) { return Path(self.input); })
      .def_prop_ro("output",
                   [](const Outcome& self) {
                     return self.output.empty() ? std::nullopt : std::optional<Path>(self.output);
                   })
      .def_ro("status", &Outcome::status)
      .def_prop_ro("error", [](const Outcome& self) { return text_of_message(self.error); })
      .def_prop_ro("width", [](const Outcome& self) { return self.size.width; })
      .def_prop_ro("height", [](const Outcome& self) { return self.size.height; })
      .def_ro("bytes", &Outcome::bytes)
      .def("__repr__", [](const Outcome& self) {
        return nb::str("<texel.Outcome {}: {}>").format(text_of_message(self.input), self.status);
      });
  module.def("convert", convert_files, "inputs"_a, "output"_a, "options"_a = "", nb::kw_only(),
             pipeline, progress, engine,
             "Does what `texel convert` does with these options. A file that fails does not stop "
             "the others.");
}

} // namespace texel::python
