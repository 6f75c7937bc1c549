#include "codec/iptc.hpp"

#include "codec/bytes.hpp"

#include <algorithm>
#include <utility>

namespace texel {
namespace {

constexpr std::uint8_t dataset_marker = 0x1c;
constexpr std::size_t dataset_header = 5;

struct Dataset {
  IptcField field;
  ByteSpan whole;
};

/// The length of a resource's signature, number, name and count; 0 for bare datasets.
std::size_t resource_header(ByteSpan iptc) {
  return iptc.size() < 12 || iptc[0] == dataset_marker ? 0 : 6 + (iptc[6] + 2) / 2 * 2 + 4;
}

/// It stops at damage, and at the long form of a length, which only previews need.
std::vector<Dataset> datasets_in(ByteSpan iptc) {
  std::vector<Dataset> datasets;
  ByteSpan rest = iptc.subspan(std::min(resource_header(iptc), iptc.size()));
  while (rest.size() >= dataset_header && rest[0] == dataset_marker && rest[3] < 0x80 &&
         dataset_header + big_endian(rest, 3, 2) <= rest.size()) {
    datasets.push_back({static_cast<IptcField>(big_endian(rest, 1, 2)),
                        rest.first(dataset_header + big_endian(rest, 3, 2))});
    rest = rest.subspan(datasets.back().whole.size());
  }
  return datasets;
}

bool is_preamble(IptcField field) {
  return field == IptcField::character_set || field == IptcField::version;
}

bool is_kept(IptcField field, Kept kept) {
  if (kept == Kept::rights) {
    return is_preamble(field) || field == IptcField::by_line || field == IptcField::credit ||
           field == IptcField::copyright;
  }
  // The content's location with its code, city, sublocation, state, and country with its code.
  constexpr std::array places = {0x21a, 0x21b, 0x25a, 0x25c, 0x25f, 0x264, 0x265};
  constexpr int first_preview = 0x2c8;
  const int number = std::to_underlying(field);
  return number < first_preview && std::ranges::count(places, number) == 0;
}

} // namespace

ByteSpan iptc_value(ByteSpan iptc, IptcField field) {
  const std::vector<Dataset> datasets = datasets_in(iptc);
  const auto found = std::ranges::find(datasets, field, &Dataset::field);
  return found != datasets.end() ? found->whole.subspan(dataset_header) : ByteSpan{};
}

Bytes narrowed_iptc(ByteSpan iptc, Kept kept) {
  Bytes datasets;
  bool says_something = false;
  for (const auto& [field, whole] : datasets_in(iptc)) {
    if (is_kept(field, kept)) {
      append(datasets, whole);
      says_something |= !is_preamble(field);
    }
  }
  if (!says_something || resource_header(iptc) == 0) {
    return says_something ? datasets : Bytes{};
  }
  Bytes resource = copy_of(iptc.first(resource_header(iptc) - 4));
  append_big_endian(resource, datasets.size(), 4);
  append(resource, datasets);
  resource.resize(resource.size() + resource.size() % 2);
  return resource;
}

} // namespace texel
