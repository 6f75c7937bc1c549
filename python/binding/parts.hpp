#pragma once

#include "arrays.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>

namespace texel::python {

/// Command-line text, or a Pipeline.
using Operations = std::variant<std::string, Pipeline>;

// These two may take a while, so call them without the GIL.
inline Pipeline pipeline_for(const Operations& operations) {
  const auto* text = std::get_if<std::string>(&operations);
  return text != nullptr ? parse_pipeline(*text) : std::get<Pipeline>(operations);
}
inline const Engine& or_default(const Engine* engine) {
  return engine != nullptr ? *engine : default_engine();
}

/// A file's name need not be UTF-8.
inline nb::str text_of_message(const std::string& message) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "backslashreplace"));
}

template <typename Work> auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

void bind_pipeline(nb::module_& module);
void bind_engine(nb::module_& module);
void bind_files(nb::module_& module);

} // namespace texel::python
