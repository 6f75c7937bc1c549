#pragma once

// What each argument of a user's kernel gets, going by its type and its name.

#include "compare/program/element.hpp"
#include "compare/program/request.hpp"

namespace texel::compare {

/// The source or the result of a kernel.
struct Port {
  std::size_t parameter = 0;
  bool is_image = false;
  workshop::Reading reading{};
  Element element{}; ///< Of a buffer.
  Encoding encoding{};
};

/// Numbers that follow from the sizes of the images.
enum class Measure : std::uint8_t { width, height, size, pitch, pitch_bytes, pixels, channels };

struct MeasuredArgument {
  Element element;
  Measure measure;
  bool of_result = false;
};
struct TableArgument {
  workshop::Bytes bytes;
};
struct PortArgument {};
using BoundArgument = std::variant<PortArgument, MeasuredArgument, TableArgument, workshop::Value>;

struct Binding {
  Port source; ///< The same as the result, for a kernel that works in place.
  Port result;
  std::vector<BoundArgument> arguments{};

  bool is_in_place() const { return source.parameter == result.parameter; }
};

/// Finds what a name from `typedef` stands for; nothing if it is not a number or a vector.
using TypeFinder = std::function<std::optional<Element>(const std::string& type)>;

/// Throws a UsageError that names each argument that it has no value for. An image's `encoding` is
/// left for `give_images_a_format`.
Binding bind(const workshop::Signature& kernel, const KernelText& text,
             const ProgramRequest& request, const TypeFinder& find_type);

void give_images_a_format(Binding& binding, Format source, Format result);

/// Throws an UnsupportedError if the argument's type is too small for it.
workshop::Bytes value_of(const MeasuredArgument& argument, const Binding& binding, Size source,
                         Size result);

/// "uchar4 buffer", or "8-bit RGBA image"
std::string to_string(const Port& port);

} // namespace texel::compare
