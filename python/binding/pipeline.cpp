// The Pipeline class. Its methods come from the catalogue.

#include "core/text.hpp"
#include "ops/catalogue.hpp"
#include "parts.hpp"

#include <nanobind/operators.h>

namespace texel::python {
namespace {

using namespace nb::literals;

bool is_list(nb::handle value) {
  return nb::isinstance<nb::iterable>(value) && !nb::isinstance<nb::str>(value);
}

/// A list's items have commas between them, and rows of those semicolons.
std::string text_of(nb::handle value) {
  if (!is_list(value)) {
    return value.is_none() ? "default" : nb::str(value).c_str();
  }
  std::string text;
  for (const nb::handle item : value) {
    text += (text.empty() ? "" : is_list(item) ? ";" : ",") + text_of(item);
  }
  return text;
}

/// Puts between the values the marks that the option's form has, as in "WxH[+X+Y]" or "F[@X,Y]".
std::string argument_for(const OptionHelp& option, const nb::args& values) {
  std::string marks = option.syntax == "GEOMETRY" ? "x" : option.syntax;
  std::erase_if(marks, [](char letter) { return !std::string_view("x+@,=").contains(letter); });
  const std::string all = text_of(values.size() == 1 ? values[0] : nb::handle(values));
  if (marks.empty() || option.names_file || (values.size() == 1 && !is_list(values[0]))) {
    return all;
  }
  std::string text;
  for (const auto [index, part] : std::views::enumerate(split(replaced(all, ";", ","), ','))) {
    text += index == 0 ? "" : std::string(1, marks[std::min<std::size_t>(index, marks.size()) - 1]);
    text += part;
  }
  return replaced(text, "+-", "-");
}

Pipeline& add_option(Pipeline& pipeline, const OptionHelp& option, const nb::args& values) {
  if (option.names_file && values.size() == 1 && nb::hasattr(values[0], "__array__")) {
    return pipeline.add(option.name, "image", [&](const std::string& /*name*/) {
      return Layer{std::make_shared<Image>(
          Image::copy_of(pixels_of(nb::borrow<ArrayLike>(values[0])).view))};
    });
  }
  return pipeline.add(option.name, argument_for(option, values), load_layer);
}

} // namespace

void bind_pipeline(nb::module_& module) {
  constexpr auto itself = nb::rv_policy::none;
  nb::class_<Pipeline> type(
      module, "Pipeline",
      "Operations in the order they apply. Each method adds one, and returns the pipeline.");
  type.def(
          "__init__",
          [](Pipeline* made, const std::string& text) {
            new (made) Pipeline(parse_pipeline(text));
          },
          "text"_a = "")
      .def(
          "then",
          [](Pipeline& self, const Operations& next) -> Pipeline& {
            return self.then(pipeline_for(next));
          },
          "next"_a, itself)
      .def(
          "to_depth",
          [](Pipeline& self, const DTypeLike& dtype) -> Pipeline& {
            return self.to_depth(depth_of(dtype));
          },
          "dtype"_a, itself)
      .def("__str__", [](const Pipeline& self) { return to_string(self); })
      .def("__repr__",
           [](const Pipeline& self) {
             return nb::str("texel.Pipeline({!r})").format(to_string(self));
           })
      .def("__reduce__",
           [](const Pipeline& self) {
             return nb::make_tuple(nb::type<Pipeline>(), nb::make_tuple(to_string(self)));
           })
      .def("__eq__", [](const Pipeline& self, nb::handle other) {
        return nb::isinstance<Pipeline>(other) && self == nb::cast<const Pipeline&>(other);
      });

  for (const OptionHelp& option : pipeline_options()) {
    const std::string help =
        std::string(stripped("--" + option.name + " " + option.syntax)) + ": " + option.help;
    const std::string name = replaced(option.name, "-", "_");
    const std::string signature = "def " + name + "(self, *values: object) -> Pipeline";
    type.def(
        name.c_str(),
        [option](Pipeline& self, const nb::args& values) -> Pipeline& {
          return add_option(self, option, values);
        },
        nb::sig(signature.c_str()), help.c_str(), itself);
  }
}

} // namespace texel::python
