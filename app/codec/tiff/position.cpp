#include "codec/tiff/position.hpp"

#include <algorithm>
#include <bit>

namespace texel {
namespace {

enum PositionTag : std::uint16_t {
  pixel_scale = 33550,
  tie_points = 33922,
  transformation = 34264,
  geo_keys = 34735,
  geo_numbers,
  geo_text
};

std::vector<double> take_numbers(std::vector<Field>& fields, PositionTag id) {
  std::vector<double> numbers;
  const auto found = std::ranges::find(fields, id, &Field::id);
  if (found != fields.end() && found->type == TagType::f64) {
    for (std::size_t at = 0; at < found->value.size(); at += 8) {
      numbers.push_back(std::bit_cast<double>(little_endian(found->value, at, 8)));
    }
    fields.erase(found);
  }
  return numbers;
}

void put_numbers(std::vector<Field>& fields, PositionTag id, const std::vector<double>& numbers) {
  Field field{id, TagType::f64};
  for (const double number : numbers) {
    append_little_endian(field.value, std::bit_cast<std::uint64_t>(number), 8);
  }
  if (!numbers.empty()) {
    fields.push_back(std::move(field));
  }
}

/// Whether the tags count from the first pixel's centre, and not from its corner.
bool counts_from_centre(const std::vector<Field>& fields) {
  constexpr std::uint64_t raster_type = 1025;
  constexpr std::uint64_t pixel_is_point = 2;
  const auto keys = std::ranges::find(fields, geo_keys, &Field::id);
  for (std::size_t at = 8; keys != fields.end() && at + 8 <= keys->value.size(); at += 8) {
    if (little_endian(keys->value, at, 2) == raster_type) {
      return little_endian(keys->value, at + 6, 2) == pixel_is_point;
    }
  }
  return false;
}

} // namespace

bool is_position_tag(std::uint16_t id) {
  return id == pixel_scale || id == tie_points || id == transformation ||
         (id >= geo_keys && id <= geo_text);
}

void move_position(std::vector<Field>& fields, const Affine& to_source) {
  if (to_source == Placement{}.to_source) {
    return;
  }
  const double half = counts_from_centre(fields) ? 0.5 : 0;
  const Affine map =
      composed({1, 0, -half, 0, 1, -half}, composed(to_source, {1, 0, half, 0, 1, half}));
  std::vector<double> scale = take_numbers(fields, pixel_scale);
  std::vector<double> ties =
      take_numbers(fields, tie_points); // Each is a pixel's I, J, K and X, Y, Z.
  const std::vector<double> matrix = take_numbers(fields, transformation);
  if (matrix.size() != 16 && (scale.size() < 2 || ties.size() != 6)) {
    const double determinant = map[0] * map[4] - map[1] * map[3];
    for (std::size_t at = 0; at + 6 <= ties.size(); at += 6) {
      const double across = ties[at] - map[2];
      const double down = ties[at + 1] - map[5];
      ties[at] = (map[4] * across - map[1] * down) / determinant;
      ties[at + 1] = (map[0] * down - map[3] * across) / determinant;
    }
    put_numbers(fields, tie_points, ties);
    return;
  }
  const Affine to_earth = composed(
      matrix.size() == 16 ? Affine{matrix[0], matrix[1], matrix[3], matrix[4], matrix[5], matrix[7]}
                          : Affine{scale[0], 0, ties[3] - ties[0] * scale[0], 0, -scale[1],
                                   ties[4] + ties[1] * scale[1]},
      map);
  const auto [a, b, x, c, d, y] = to_earth;
  if (matrix.size() != 16 && b == 0 && c == 0 && a > 0 && d < 0) {
    scale[0] = a;
    scale[1] = -d;
    put_numbers(fields, pixel_scale, scale);
    put_numbers(fields, tie_points, {0, 0, ties[2], x, y, ties[5]});
    return;
  }
  std::vector<double> moved = {a, b, 0, x, c, d, 0, y, 0, 0, 0, 0, 0, 0, 0, 1};
  if (matrix.size() == 16) {
    std::copy(matrix.begin() + 8, matrix.end(), moved.begin() + 8);
  }
  put_numbers(fields, transformation, moved);
}

} // namespace texel
