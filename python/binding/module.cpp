#include "parts.hpp"

namespace texel::python {
namespace {

template <typename Thrown>
nb::object bind_error(nb::module_& module, const char* name, nb::handle bases) {
  nb::object type = nb::exception<Thrown>(module, name, bases);
  // This one is asked first. nanobind's own fails on a file's name that is not UTF-8.
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Thrown& error) {
          PyErr_SetObject(static_cast<PyObject*>(raised), text_of_message(error.what()).ptr());
        }
      },
      type.ptr());
  return type;
}

} // namespace
} // namespace texel::python

NB_MODULE(_native, module) {
  using namespace texel;
  using namespace texel::python;
  module.attr("version") = TEXEL_VERSION;

  const nb::object error = bind_error<Error>(module, "Error", PyExc_Exception);
  bind_error<UsageError>(module, "UsageError", nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  bind_error<NoDeviceError>(module, "NoDeviceError", error);
  bind_error<UnsupportedError>(module, "UnsupportedError", error);
  bind_error<Cancelled>(module, "Cancelled", error);

  bind_pipeline(module);
  bind_engine(module);
  bind_files(module);
}
