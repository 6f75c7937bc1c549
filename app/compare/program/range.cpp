#include "compare/program/range.hpp"

#include <numeric>

namespace texel::compare {

bool FittedRange::admit(Size group, bool is_flat) {
  if (group == Size{}) {
    return true;
  }
  FittedRange next = *this;
  if (is_flat) {
    next.in_all_ = std::lcm(in_all_, group.pixels());
  } else {
    next.across_ = std::lcm(across_, group.width);
    next.down_ = std::lcm(down_, group.height);
  }
  next.size_ = {};
  for (std::int64_t height = image_.height / next.down_ * next.down_;
       height * image_.width > next.size_.pixels(); height -= next.down_) {
    const std::int64_t unit = std::lcm(next.across_, next.in_all_ / std::gcd(next.in_all_, height));
    const Size size{static_cast<int>(image_.width / unit * unit), static_cast<int>(height)};
    next.size_ = size.pixels() > next.size_.pixels() ? size : next.size_;
  }
  if (next.size_ == Size{}) {
    return false;
  }
  *this = next;
  return true;
}

} // namespace texel::compare
