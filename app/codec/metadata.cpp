#include "codec/metadata.hpp"

#include "codec/bytes.hpp"
#include "codec/exif.hpp"
#include "codec/narrowing.hpp"
#include "codec/parts.hpp"
#include "codec/xmp.hpp"

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

/// Scaling leaves the resolution as it is, but a turn or a stretch changes the shape of a pixel.
std::optional<Density> moved_density(Density density, const Placement& placement) {
  const Affine& map = placement.to_source;
  if (map[0] == 0 && map[4] == 0) {
    std::swap(density.across, density.down);
  }
  const double step_across = std::hypot(map[0], map[3]);
  const double step_down = std::hypot(map[1], map[4]);
  const int side = std::max(std::min(placement.source.width, placement.source.height), 1);
  const double rounding_of_a_side = std::max(step_across, step_down) / side;
  if (std::abs(step_across / step_down - 1) > rounding_of_a_side) {
    // The axis that was scaled less keeps its number.
    if (std::abs(std::log(step_across)) <= std::abs(std::log(step_down))) {
      density.down *= step_across / step_down;
    } else {
      density.across *= step_down / step_across;
    }
  }
  return density_of(density.across, density.down, density.has_unit ? 1 : 0);
}

} // namespace

std::optional<Density> density_of(double across, double down, double units_per_inch) {
  const bool has_unit = units_per_inch > 0;
  // A mere ratio is scaled so that a format's whole numbers can hold it.
  const double scale = has_unit ? units_per_inch : 1000 / std::max(across, down);
  // A whole number per metre cannot say 300 per inch, but that is what was meant.
  const auto meant = [&](double value) {
    return units_per_inch == metres_per_inch &&
                   std::abs(value - std::round(value)) < metres_per_inch
               ? std::round(value)
               : value;
  };
  const Density density{meant(across * scale), meant(down * scale), has_unit};
  const auto usable = [](double value) { return value >= 0.5 && value <= 65535; };
  const bool says_something = has_unit || std::abs(density.across - density.down) >= 1;
  return usable(density.across) && usable(density.down) && says_something ? std::optional(density)
                                                                          : std::nullopt;
}

void carry_metadata(Frame frame, FileFormat format, const EncodeOptions& options, Frame& written) {
  narrow_metadata(frame, options.metadata, format);
  written.density = frame.density ? moved_density(*frame.density, frame.placement) : std::nullopt;
  std::ranges::copy_if(frame.parts, std::back_inserter(written.parts), [&](const FilePart& part) {
    return is_carried(part, frame, format, options);
  });
  if (!traits_of(format).has_metadata) {
    return;
  }
  written.exif = corrected_exif(frame.exif, written);
  written.xmp = corrected_xmp(frame, written, options.metadata);
  constexpr std::array without_own_field = {FileFormat::webp, FileFormat::heic, FileFormat::avif,
                                            FileFormat::jxl};
  if (written.exif.empty() && written.density && written.density->across != written.density->down &&
      std::ranges::count(without_own_field, format) > 0) {
    written.exif = exif_of_density(*written.density);
  }
}

void adopt_photoshop_resources(ByteSpan resources, std::uint32_t code, Frame& frame) {
  // Two previews, and copies of the profile, EXIF and XMP, which would be stale.
  constexpr std::array<std::uint64_t, 6> copies = {0x409, 0x40c, 0x40f, 0x422, 0x423, 0x424};
  const auto even = [](std::size_t count) { return count + count % 2; };
  while (resources.size() >= 12) {
    // A signature, a number, a counted name, and counted data.
    const std::size_t length_at = 6 + even(1 + resources[6]);
    const std::size_t end = length_at + 4 > resources.size()
                                ? SIZE_MAX
                                : length_at + 4 + even(big_endian(resources, length_at, 4));
    if (end > resources.size() + 1 || is_padding(resources.first(4))) {
      break;
    }
    const std::uint64_t number = big_endian(resources, 4, 2);
    Bytes resource = copy_of(resources.first(std::min(end, resources.size())));
    resources = resources.subspan(resource.size());
    resource.resize(end);
    if (number >= 2000 && number <= 2999) {
      frame.parts.push_back(
          part_with("a Photoshop path", FilePart::Kind::metadata, Change::scaled, code, resource));
    } else if (std::ranges::count(copies, number) == 0) {
      // The IPTC's checksum, and whatever plug-ins have stored.
      const bool is_foreign = number == 0x425 || (number >= 4000 && number <= 4999);
      const char* other = is_foreign ? "Photoshop's other data" : "Photoshop's settings";
      frame.parts.push_back(part_with(number == 0x404 ? "IPTC" : other, FilePart::Kind::metadata,
                                      Change::altered, code, resource));
    }
  }
  if (!is_padding(resources)) {
    frame.parts.push_back({"damaged Photoshop data", FilePart::Kind::damaged});
  }
}

Bytes joined_parts(const Frame& frame, std::uint32_t code) {
  Bytes bytes;
  for (const FilePart& part : frame.parts) {
    append(bytes, part.code == code ? part.bytes() : ByteSpan{});
  }
  return bytes;
}

} // namespace texel
