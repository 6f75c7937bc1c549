#pragma once

// NumPy's arrays as texel's views, and back.

#include <texel/io.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

namespace texel::python {

namespace nb = nanobind;

inline bool is_anything(PyObject* /*object*/) { return true; }

// These only name their types in signatures.
struct ArrayLike : nb::object {
  NB_OBJECT_DEFAULT(ArrayLike, object, "numpy.typing.ArrayLike", is_anything)
};
struct DTypeLike : nb::object {
  NB_OBJECT_DEFAULT(DTypeLike, object, "numpy.typing.DTypeLike", is_anything)
};
struct Array : nb::object {
  NB_OBJECT_DEFAULT(Array, object, "numpy.typing.NDArray[typing.Any]", is_anything)
};

/// Keeps its array alive.
struct Pixels {
  nb::ndarray<nb::ro, nb::device::cpu> array;
  View view;
};

/// In place, unless there are gaps or another order inside a row.
Pixels pixels_of(const ArrayLike& given);
/// Always in place.
MutableView writable_view_of(const Array& given);
Depth depth_of(const DTypeLike& type);

/// Takes over the memory. A grey image has two axes unless it `keeps_channel_axis`.
Array array_of(Image image, bool keeps_channel_axis = false);
Array array_of(ImageStack stack);

} // namespace texel::python
