// Devices, engines, and running a pipeline on an array.

#include "parts.hpp"

#include <nanobind/stl/vector.h>

namespace texel::python {
namespace {

using namespace nb::literals;

Array apply(const ArrayLike& image, const Operations& operations, const std::optional<Array>& out,
            const Engine* engine) {
  const Pixels source = pixels_of(image);
  if (out) {
    const MutableView result = writable_view_of(*out);
    without_gil([&] { or_default(engine).run(pipeline_for(operations), source.view, result); });
    return *out;
  }
  const bool has_one_channel_axis =
      source.array.ndim() == 3 && source.view.shape.format.channels == 1;
  return array_of(
      without_gil([&] { return or_default(engine).run(pipeline_for(operations), source.view); }),
      has_one_channel_axis);
}

} // namespace

void bind_engine(nb::module_& module) {
  using Unlocked = nb::call_guard<nb::gil_scoped_release>;
  nb::class_<Device>(module, "Device", "What an OpenCL device reports of itself.")
      .def_ro("index", &Device::index)
      .def_ro("name", &Device::name)
      .def_ro("platform", &Device::platform)
      .def_ro("driver", &Device::driver)
      .def_ro("is_cpu", &Device::is_cpu)
      .def_ro("is_gpu", &Device::is_gpu)
      .def_ro("compute_units", &Device::compute_units)
      .def_ro("memory_bytes", &Device::global_memory_bytes)
      .def_ro("has_images", &Device::has_images)
      .def("__repr__", [](const Device& self) {
        return nb::str("<texel.Device {}: {}>").format(self.index, self.name);
      });
  module.def("devices", list_devices, Unlocked(), "Every OpenCL device that texel can see.");

  nb::class_<Engine>(module, "Engine", "Runs pipelines on one device. Threads may share it.")
      .def(nb::init<const std::string&>(), "device"_a = "", Unlocked(),
           "Takes auto, cpu, gpu, an index or part of a name.")
      .def(nb::init<const Device&>(), "device"_a, Unlocked())
      .def_prop_ro("device", &Engine::device)
      .def("__reduce__", [](const Engine& self) {
        return nb::make_tuple(nb::type<Engine>(),
                              nb::make_tuple(std::to_string(self.device().index)));
      });

  module.def("apply", apply, "image"_a, "pipeline"_a, nb::kw_only(), "out"_a = nb::none(),
             "engine"_a = nb::none(),
             "Runs the operations on an array of height x width, or height x width x channels, in "
             "RGB order.");
}

} // namespace texel::python
