#include "compare/program/binding.hpp"

#include "compare/contest.hpp"
#include "core/text.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace texel::compare {
namespace {

using workshop::Parameter;
using Space = Parameter::Space;

bool is_one_of(std::string_view word, std::string_view words) {
  return std::ranges::contains(split(words, ' '), word);
}

constexpr std::string_view source_prefixes = "image img src source in input";
constexpr std::string_view result_prefixes = "dst dest destination out output result target new";

/// `width`, `srcWidth` and `image_width` are the source's, and `dst_width` the result's.
std::optional<MeasuredArgument> measure_named(std::string_view name, Element element) {
  constexpr std::array<std::pair<Measure, std::string_view>, 7> names = {
      {{Measure::width, "width w cols columns"},
       {Measure::height, "height h rows"},
       {Measure::size, "size dim dims"},
       {Measure::pitch, "pitch stride rowpitch rowstride"},
       {Measure::pitch_bytes, "pitchbytes stridebytes"},
       {Measure::pixels, "pixels numpixels npixels pixelcount"},
       {Measure::channels, "channels numchannels nchannels"}}};
  const std::string plain = replaced(lower_case(name), "_", "");
  for (std::size_t cut = 0; cut < plain.size(); ++cut) {
    const std::string prefix = plain.substr(0, cut);
    const bool of_result = is_one_of(prefix, result_prefixes);
    for (const auto& [measure, words] : names) {
      if ((cut == 0 || of_result || is_one_of(prefix, source_prefixes)) &&
          is_one_of(plain.substr(cut), words) &&
          element.lanes == (measure == Measure::size ? 2 : 1)) {
        return MeasuredArgument{element, measure, of_result};
      }
    }
  }
  return std::nullopt;
}

/// Reads numbers as they are pasted from code, such as "{1, 2.5f; 1/9}".
std::vector<double> numbers_in(std::string text) {
  std::ranges::replace_if(
      text, [](char letter) { return std::string_view(",;{}[]()\t\r\n").contains(letter); }, ' ');
  const auto number = [](std::string_view word) {
    return parse_number(word.ends_with('f') ? word.substr(0, word.size() - 1) : word);
  };
  std::vector<double> numbers;
  for (const std::string_view word : split(text, ' ')) {
    const std::vector<std::string_view> parts = split(word, '/');
    const std::optional<double> over = number(parts.front());
    const double under = parts.size() == 1 ? 1 : number(parts.back()).value_or(0);
    if (over && under != 0 && parts.size() <= 2) {
      numbers.push_back(*over / under);
    } else if (!word.empty()) {
      throw UsageError(fmt::format("'{}' is not a number", word));
    }
  }
  if (numbers.empty()) {
    throw UsageError("it has no value");
  }
  return numbers;
}

BoundArgument given_value(const Parameter& parameter, Element element, const std::string& text) {
  if (const auto measured = measure_named(stripped(text), element);
      measured && parameter.space == Space::value) {
    return *measured;
  }
  std::vector<double> numbers = numbers_in(text);
  if (parameter.space == Space::local) {
    if (numbers.size() > 1 || numbers[0] < 1 || !packed(Scalar::u32, numbers)) {
      throw UsageError("a __local argument takes a number of bytes");
    }
    return workshop::LocalBytes{static_cast<std::size_t>(numbers[0])};
  }
  const std::size_t lanes = element.lanes;
  if (parameter.space == Space::value && numbers.size() == 1) {
    numbers.assign(lanes, double{numbers[0]});
  }
  if (numbers.size() % lanes != 0 || (parameter.space == Space::value && numbers.size() > lanes)) {
    throw UsageError(fmt::format("{} numbers do not fit {}", numbers.size(), to_string(element)));
  }
  for (std::size_t end = lanes == 3 ? numbers.size() : 0; end > 0; end -= 3) {
    numbers.insert(numbers.begin() + end, 0);
  }
  std::optional<workshop::Bytes> bytes = packed(element.scalar, numbers);
  if (!bytes) {
    throw UsageError(fmt::format("that does not fit {}", to_string(element)));
  }
  return parameter.space == Space::value ? BoundArgument(workshop::Value(*std::move(bytes)))
                                         : TableArgument{*std::move(bytes)};
}

workshop::Sampler sampler_for(const Pipeline& pipeline) {
  const Filter filter = pipeline.settings().filter.value_or(Filter::nearest);
  if (filter != Filter::nearest && filter != Filter::bilinear) {
    throw UsageError(
        fmt::format("a sampler has no --filter {}; use nearest or bilinear", name_of(filter)));
  }
  return {pipeline.settings().edge, filter == Filter::bilinear};
}

bool is_named_as_result(const Parameter& parameter) {
  const std::string name = lower_case(parameter.name);
  return std::ranges::any_of(std::array{"out", "dst", "dest", "result"},
                             [&name](const char* word) { return name.contains(word); });
}

/// The places of the source and the result. Many kernels leave `const` off their source.
std::array<std::size_t, 2> find_ports(const std::vector<Parameter>& parameters,
                                      const ProgramRequest& request) {
  std::vector<std::size_t> read;
  std::vector<std::size_t> written;
  for (const auto& [i, parameter] : std::views::enumerate(parameters)) {
    if (parameter.type == "image2d_t" ||
        (parameter.space == Space::global && !request.arguments.contains(parameter.name))) {
      (parameter.is_read_only ? read : written).push_back(i);
    }
  }
  if (written.empty()) {
    throw UsageError("it has no write-only image2d_t or __global pointer for its result");
  }
  if (!read.empty() || written.size() == 1) {
    return {read.empty() ? written[0] : read[0], written[0]};
  }
  const Parameter& first = parameters[written[0]];
  const bool result_is_first = first.type == "image2d_t" || is_named_as_result(first);
  return {written[result_is_first ? 1 : 0], written[result_is_first ? 0 : 1]};
}

workshop::Reading reading_by(const KernelText& text, const std::string& function) {
  using enum workshop::Reading;
  return text.words.contains(function + "ui")  ? unsigned_levels
         : text.words.contains(function + "i") ? signed_levels
                                               : floats;
}

Element element_of(const Parameter& parameter, const TypeFinder& find_type) {
  std::optional<Element> element = element_named(parameter.type);
  element = element ? element : find_type(parameter.type);
  if (!element) {
    throw UsageError(fmt::format("texel cannot fill {}, since {} is not a number or a vector",
                                 parameter.name, parameter.type));
  }
  return *element;
}

} // namespace

Binding bind(const workshop::Signature& kernel, const KernelText& text,
             const ProgramRequest& request, const TypeFinder& find_type) {
  const auto port_at = [&](std::size_t place, const std::string& function) {
    const Parameter& parameter = kernel.parameters[place];
    if (parameter.type == "image2d_t") {
      return Port{place, true, reading_by(text, function)};
    }
    const Element element = element_of(parameter, find_type);
    const std::optional<Encoding> encoding = encoding_behind(element, request.channels);
    if (!encoding) {
      throw UsageError(fmt::format("{} points to {}, which is more than a pixel", parameter.name,
                                   to_string(element)));
    }
    return Port{.parameter = place, .element = element, .encoding = *encoding};
  };
  const auto [source, result] = find_ports(kernel.parameters, request);
  Binding binding{port_at(source, source == result ? "write_image" : "read_image"),
                  port_at(result, "write_image")};
  std::vector<std::string> missing;
  for (const Parameter& parameter : kernel.parameters) {
    const std::size_t place = binding.arguments.size();
    BoundArgument& argument = binding.arguments.emplace_back();
    if (place == source || place == result) {
      continue;
    }
    if (parameter.type == "sampler_t") {
      argument = sampler_for(request.pipeline);
      continue;
    }
    if (parameter.type.starts_with("image")) {
      throw UsageError(fmt::format("texel has no image for {}; it gives a kernel one image2d_t to "
                                   "read and one to write",
                                   parameter.name));
    }
    const bool is_local = parameter.space == Space::local;
    const Element element = is_local ? Element{} : element_of(parameter, find_type);
    const auto measured = measure_named(parameter.name, element);
    if (const auto given = request.arguments.find(parameter.name);
        given != request.arguments.end()) {
      try {
        argument = given_value(parameter, element, given->second);
      } catch (const UsageError& error) {
        throw UsageError(fmt::format("--arg {}: {}", parameter.name, error.what()));
      }
    } else if (measured && parameter.space == Space::value) {
      argument = *measured;
    } else {
      missing.push_back(fmt::format("--arg {}={}", parameter.name,
                                    is_local                          ? "BYTES"
                                    : parameter.space == Space::value ? "VALUE"
                                                                      : "A,B,..."));
    }
  }
  if (!missing.empty()) {
    throw UsageError("it needs " + listed(missing));
  }
  return binding;
}

void give_images_a_format(Binding& binding, Format source, Format result) {
  for (auto [port, format] : {std::pair(&binding.source, source), {&binding.result, result}}) {
    if (!port->is_image) {
      continue;
    }
    format = binding.is_in_place() ? result : format;
    format.channels = format.channels == 1 ? 1 : 4;
    if (port->reading != workshop::Reading::floats && format.depth == Depth::f32) {
      format.depth = Depth::u8;
    }
    port->encoding = encoding_of(format);
    if (port->reading == workshop::Reading::signed_levels) { // A signed type needs one more bit.
      port->encoding.scalar = format.depth == Depth::u8 ? Scalar::i16 : Scalar::i32;
    }
  }
}

workshop::Bytes value_of(const MeasuredArgument& argument, const Binding& binding, Size source,
                         Size result) {
  const Port& port = argument.of_result ? binding.result : binding.source;
  const Size size = argument.of_result ? result : source;
  const double row_bytes = 1.0 * size.width * port.encoding.pixel_bytes();
  const std::size_t element_bytes =
      port.is_image ? port.encoding.pixel_bytes()
                    : bytes_of(port.element.scalar) * port.element.stored_lanes();
  const std::map<Measure, std::vector<double>> numbers = {
      {Measure::width, {1.0 * size.width}},
      {Measure::height, {1.0 * size.height}},
      {Measure::size, {1.0 * size.width, 1.0 * size.height}},
      {Measure::pitch, {row_bytes / element_bytes}},
      {Measure::pitch_bytes, {row_bytes}},
      {Measure::pixels, {1.0 * size.pixels()}},
      {Measure::channels, {1.0 * port.encoding.channels}}};
  if (auto bytes = packed(argument.element.scalar, numbers.at(argument.measure))) {
    return *std::move(bytes);
  }
  throw UnsupportedError(fmt::format("{} is too large for an argument of type {}", to_string(size),
                                     to_string(argument.element)));
}

std::string to_string(const Port& port) {
  const Encoding& encoding = port.encoding;
  if (port.is_image) {
    return to_string(Format{encoding.channels, encoding.depth()}) +
           (port.reading == workshop::Reading::floats ? " image" : " integer image");
  }
  const bool is_run =
      port.element.lanes == 1 && port.element.scalar != Scalar::u32 && encoding.channels > 1;
  return to_string(port.element) + (is_run ? fmt::format("[{}]", encoding.channels) : "") +
         " buffer";
}

} // namespace texel::compare
