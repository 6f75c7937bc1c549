#include "samples/paint.hpp"
#include "samples/samples.hpp"

#include <algorithm>
#include <cmath>

namespace texel::samples {
namespace {

/// A point, a direction, or a colour in linear light. Up is y, and the floor is y = 0.
struct Triple {
  double x, y, z;

  Triple operator+(Triple other) const { return {x + other.x, y + other.y, z + other.z}; }
  Triple operator-(Triple other) const { return {x - other.x, y - other.y, z - other.z}; }
  Triple operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  double dot(Triple other) const { return x * other.x + y * other.y + z * other.z; }
  Triple unit() const { return *this * (1 / std::sqrt(dot(*this))); }
  Triple towards(Triple other, double share) const { return *this + (other - *this) * share; }
};

struct Ray {
  Triple origin;
  Triple direction;
};

struct Sphere {
  Triple centre;
  double radius;
  Triple colour;
  double mirroring;
};

constexpr std::array<Sphere, 5> spheres = {{{{0.1, 1, 0.6}, 1, {0.5, 0.5, 0.55}, 0.8},
                                            {{-1.75, 0.7, -0.2}, 0.7, {0.8, 0.04, 0.03}, 0.08},
                                            {{1.7, 0.6, -0.4}, 0.6, {0.03, 0.16, 0.8}, 0.08},
                                            {{-0.6, 0.3, -1.5}, 0.3, {0.95, 0.6, 0.03}, 0.1},
                                            {{0.65, 0.24, -1.7}, 0.24, {0.05, 0.55, 0.12}, 0.1}}};
constexpr Triple to_sun{-0.48, 0.64, -0.6};
constexpr Triple horizon_colour{0.85, 0.78, 0.68};
constexpr double least_distance = 1e-6;

struct Hit {
  double distance = INFINITY;
  const Sphere* sphere = nullptr; ///< Or else the floor.
};

Hit first_hit(const Ray& ray) {
  Hit hit;
  if (ray.direction.y < 0) {
    hit.distance = -ray.origin.y / ray.direction.y;
  }
  for (const Sphere& sphere : spheres) {
    const Triple to_centre = sphere.centre - ray.origin;
    const double closest = to_centre.dot(ray.direction);
    const double half_chord_squared =
        sphere.radius * sphere.radius - to_centre.dot(to_centre) + closest * closest;
    if (half_chord_squared > 0) {
      const double distance = closest - std::sqrt(half_chord_squared);
      if (distance > least_distance && distance < hit.distance) {
        hit = {distance, &sphere};
      }
    }
  }
  return hit;
}

Triple floor_colour(Triple point) {
  const bool is_dark = std::fmod(std::floor(point.x * 1.5) + std::floor(point.z * 1.5), 2) != 0;
  return is_dark ? Triple{0.07, 0.06, 0.06} : Triple{0.8, 0.72, 0.6};
}

Triple light_along(const Ray& ray, int bounces) {
  const Hit hit = first_hit(ray);
  if (std::isinf(hit.distance)) {
    return horizon_colour.towards({0.08, 0.25, 0.7}, std::min(1., 3.5 * ray.direction.y));
  }
  const Sphere* sphere = hit.sphere;
  const Triple point = ray.origin + ray.direction * hit.distance;
  const Triple normal = sphere != nullptr ? (point - sphere->centre).unit() : Triple{0, 1, 0};
  const Triple mirrored = ray.direction - normal * (2 * ray.direction.dot(normal));
  const double sunlight = first_hit({point, to_sun}).sphere == nullptr ? 1 : 0;

  Triple light = (sphere != nullptr ? sphere->colour : floor_colour(point)) *
                 (0.2 + 0.08 * normal.y + 0.85 * sunlight * std::max(0., normal.dot(to_sun)));
  if (bounces > 0) {
    light = light.towards(light_along({point, mirrored}, bounces - 1),
                          sphere != nullptr ? sphere->mirroring : 0.06);
  }
  if (sphere != nullptr) {
    return light + Triple{1, 1, 1} * (sunlight * std::pow(std::max(0., mirrored.dot(to_sun)), 80));
  }
  return light.towards(horizon_colour, 1 - std::exp(-hit.distance * hit.distance / 900));
}

} // namespace

Image scene(Size size) {
  constexpr Triple eye{0, 1.5, -6};
  constexpr std::array<std::array<double, 2>, 4> rays_in_pixel = {
      {{-0.375, -0.125}, {0.125, -0.375}, {0.375, 0.125}, {-0.125, 0.375}}};
  return paint(size, 3, [&](double x, double y) {
    Triple light{};
    for (const auto& [dx, dy] : rays_in_pixel) {
      const Triple direction{(x + dx - 0.5 * size.width) / size.width,
                             (0.3 * size.height - y - dy) / size.width, 1.05};
      light = light + light_along({eye, direction.unit()}, 3) * (1.0 / rays_in_pixel.size());
    }
    const auto encoded = [](double linear) { return std::pow(linear, 1 / 2.2); };
    return Colour{encoded(light.x), encoded(light.y), encoded(light.z)};
  });
}

} // namespace texel::samples
