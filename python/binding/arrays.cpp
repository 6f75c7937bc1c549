#include "arrays.hpp"

#include <algorithm>

namespace texel::python {
namespace {

constexpr std::array sample_types = {nb::dtype<std::uint8_t>(), nb::dtype<std::uint16_t>(),
                                     nb::dtype<float>()};

template <typename Samples> Depth depth_of_samples(const Samples& array) {
  const auto found = std::ranges::find(sample_types, array.dtype());
  if (found == sample_types.end()) {
    throw nb::type_error("samples must be uint8, uint16 or float32; convert them with astype()");
  }
  return static_cast<Depth>(found - sample_types.begin());
}

template <typename Samples> Shape shape_of(const Samples& array) {
  const bool is_image =
      array.ndim() == 2 || (array.ndim() == 3 && array.shape(2) >= 1 && array.shape(2) <= 4);
  if (!is_image || std::max(array.shape(0), array.shape(1)) > largest_side) {
    throw UsageError(
        "an image's shape must be (height, width) or (height, width, 1 to 4 channels)");
  }
  return {{static_cast<int>(array.shape(1)), static_cast<int>(array.shape(0))},
          {array.ndim() == 2 ? 1 : static_cast<int>(array.shape(2)), depth_of_samples(array)}};
}

/// Whether its pixels lie side by side, in rows that do not overlap.
template <typename Samples> bool has_plain_rows(const Samples& array) {
  const auto [size, format] = shape_of(array);
  return (format.channels == 1 || array.stride(2) == 1) &&
         (size.width <= 1 || array.stride(1) == format.channels) &&
         (size.height <= 1 ||
          std::abs(array.stride(0)) >= std::int64_t{size.width} * format.channels);
}

template <typename Byte, typename Samples> BasicView<Byte> view_of(const Samples& array) {
  const Shape shape = shape_of(array);
  return shape.size.height > 1
             ? BasicView<Byte>(array.data(), shape,
                               array.stride(0) * static_cast<std::ptrdiff_t>(array.itemsize()))
             : BasicView<Byte>(array.data(), shape);
}

template <typename Owner>
Array array_owning(Owner pixels, void* data, std::vector<std::size_t> sides, Depth depth) {
  auto owner = std::make_unique<Owner>(std::move(pixels));
  const nb::capsule keeper(owner.get(),
                           [](void* held) noexcept { delete static_cast<Owner*>(held); });
  std::ignore = owner.release();
  return nb::borrow<Array>(nb::ndarray<nb::numpy>(data, sides.size(), sides.data(), keeper, nullptr,
                                                  sample_types.at(std::to_underlying(depth)))
                               .cast());
}

std::vector<std::size_t> sides_of(Shape shape) {
  return {static_cast<std::size_t>(shape.size.height), static_cast<std::size_t>(shape.size.width),
          static_cast<std::size_t>(shape.format.channels)};
}

} // namespace

Pixels pixels_of(const ArrayLike& given) {
  Pixels pixels;
  if (!nb::try_cast(given, pixels.array, false) || !has_plain_rows(pixels.array)) {
    const nb::object copy = nb::module_::import_("numpy").attr("ascontiguousarray")(given);
    if (!nb::try_cast(copy, pixels.array, false)) {
      throw nb::type_error(
          "an image must be an array of uint8, uint16 or float32, in the machine's byte order");
    }
  }
  pixels.view = view_of<const std::byte>(pixels.array);
  return pixels;
}

MutableView writable_view_of(const Array& given) {
  nb::ndarray<nb::device::cpu> array;
  if (!nb::try_cast(given, array, false) || !has_plain_rows(array)) {
    throw UsageError("out must be a writable array whose pixels lie side by side in each row");
  }
  return view_of<std::byte>(array);
}

Depth depth_of(const DTypeLike& type) {
  return depth_of_samples(
      nb::cast<nb::ndarray<nb::ro>>(nb::module_::import_("numpy").attr("empty")(1, type)));
}

Array array_of(Image image, bool keeps_channel_axis) {
  const MutableView view = image.view();
  std::vector<std::size_t> sides = sides_of(view.shape);
  sides.resize(keeps_channel_axis || view.shape.format.channels > 1 ? 3 : 2);
  return array_owning(std::move(image), view.data, sides, view.shape.format.depth);
}

Array array_of(ImageStack stack) {
  std::vector<std::size_t> sides = sides_of(stack.shape);
  sides.insert(sides.begin(), stack.count);
  return array_owning(stack.pixels, stack.pixels.get(), sides, stack.shape.format.depth);
}

} // namespace texel::python
