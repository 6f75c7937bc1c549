#include "core/light.hpp"

#include <algorithm>
#include <cmath>

namespace texel {
namespace {

// The constants of ITU-R BT.2100, under its names.
namespace pq {
constexpr double m1 = 2610.0 / 16384;
constexpr double m2 = 2523.0 / 32;
constexpr double c1 = 3424.0 / 4096;
constexpr double c2 = 2413.0 / 128;
constexpr double c3 = 2392.0 / 128;
} // namespace pq
namespace hlg {
constexpr double a = 0.17883277;
constexpr double b = 0.28466892;
constexpr double c = 0.55991073;
} // namespace hlg

} // namespace

double to_light(const TransferCurve& curve, double value) {
  if (curve.law == TransferCurve::Law::pq) {
    const double root = std::pow(std::clamp(value, 0.0, 1.0), 1 / pq::m2);
    return std::pow(std::max(root - pq::c1, 0.0) / (pq::c2 - pq::c3 * root), 1 / pq::m1);
  }
  if (curve.law == TransferCurve::Law::hlg) {
    return value <= 0.5 ? value * value / 3 : (std::exp((value - hlg::c) / hlg::a) + hlg::b) / 12;
  }
  return value <= curve.knee
             ? value / curve.slope
             : std::pow((value + curve.offset) / (1 + curve.offset), curve.exponent);
}

double from_light(const TransferCurve& curve, double light) {
  if (curve.law == TransferCurve::Law::pq) {
    const double root = std::pow(std::max(light, 0.0), pq::m1);
    return std::pow((pq::c1 + pq::c2 * root) / (1 + pq::c3 * root), pq::m2);
  }
  if (curve.law == TransferCurve::Law::hlg) {
    return light <= 1.0 / 12 ? std::sqrt(3 * std::max(light, 0.0))
                             : hlg::a * std::log(12 * light - hlg::b) + hlg::c;
  }
  return light <= curve.knee / curve.slope
             ? light * curve.slope
             : (1 + curve.offset) * std::pow(light, 1 / curve.exponent) - curve.offset;
}

} // namespace texel
