#include "codec/stb/radiance.hpp"

#include "codec/backend.hpp"
#include "codec/metadata.hpp"
#include "codec/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace texel {
namespace {

/// Positive numbers after "NAME=", or nothing if the line is not that.
std::vector<double> numbers_after(std::string_view name, const std::string& line,
                                  std::size_t count) {
  std::vector<double> numbers;
  std::istringstream words(line.starts_with(name) ? line.substr(name.size()) : "");
  for (double number = 0; words >> number && number >= 0;) {
    numbers.push_back(number);
  }
  return numbers.size() == count ? numbers : std::vector<double>{};
}

} // namespace

std::array<float, 3> read_radiance_header(const Source& source, Frame& frame) {
  std::istringstream head{std::string(text_of(source.head(64 << 10)))};
  std::array<float, 3> gains = {1, 1, 1};
  frame.colour.gamma = 1;
  for (std::string line; std::getline(head, line) && !line.empty();) {
    if (const auto exposure = numbers_after("EXPOSURE=", line, 1); !exposure.empty()) {
      std::ranges::transform(gains, gains.begin(), [&](float gain) { return gain * exposure[0]; });
    } else if (const auto correction = numbers_after("COLORCORR=", line, 3); !correction.empty()) {
      std::ranges::transform(gains, correction, gains.begin(), std::multiplies<float>());
    } else if (const auto xy = numbers_after("PRIMARIES=", line, 8); !xy.empty()) {
      frame.colour.chromaticities = {xy[6], xy[7], xy[0], xy[1], xy[2], xy[3], xy[4], xy[5]};
    } else if (const auto aspect = numbers_after("PIXASPECT=", line, 1); !aspect.empty()) {
      frame.density = density_of(aspect[0], 1, 0);
    } else if (!line.starts_with("#?") && !line.starts_with("FORMAT=")) {
      frame.parts.push_back(part_with("a comment", FilePart::Kind::metadata, Change::altered, 0,
                                      bytes_of(line + '\n')));
    }
  }
  std::string down;
  std::string across;
  std::int64_t height = 0;
  std::int64_t width = 0;
  if (!(head >> down >> height >> across >> width) || head.eof()) {
    throw_truncated();
  }
  if (down != "-Y" || across != "+X") {
    throw Error("a Radiance HDR whose rows do not run from the top left is not supported");
  }
  if (std::ranges::min(gains) <= 0) {
    throw_damaged("Radiance HDR", "its exposure is 0");
  }
  frame.shape = {checked_size(width, height), {3, Depth::f32}};
  return gains;
}

std::string radiance_header_of(const Frame& frame) {
  std::string header =
      fmt::format("#?RADIANCE\n{}FORMAT=32-bit_rle_rgbe\n", text_of(joined_parts(frame, 0)));
  if (const auto& xy = frame.colour.chromaticities) {
    header += fmt::format("PRIMARIES={:.4f} {:.4f}\n", fmt::join(std::span(*xy).subspan(2), " "),
                          fmt::join(std::span(*xy).first(2), " "));
  }
  if (frame.density && frame.density->across != frame.density->down) {
    header += fmt::format("PIXASPECT={:g}\n", frame.density->across / frame.density->down);
  }
  return header + '\n';
}

} // namespace texel
