// A box filter that exactly halves an image needs neither weights nor turned blocks.

#include "plan/strips.hpp"

#include <cmath>

namespace texel::strips {

bool only_halves(const Dispatch& dispatch, const family::Resample& resample) {
  const Pass& pass = dispatch.pass;
  const auto halves = [](double start, double length, int pixels) {
    return start >= 0 && start == std::floor(start) && length == 2.0 * pixels;
  };
  return resample.filter == Filter::box &&
         halves(resample.window.x, resample.window.width, pass.result.size.width) &&
         halves(resample.window.y, resample.window.height, pass.result.size.height) &&
         keeps_plain_bytes(dispatch);
}

void add_halving(const Dispatch& dispatch) {
  Launch& launch = begin_launch(dispatch, begin_program(dispatch).add("schedules/strip/halve.cl"));
  add_workers(launch, dispatch.device, even_tiles(dispatch, largest_side, span), 0);
  append(launch, {{"origin", argument::value(first_taps(dispatch, 0).front(),
                                             first_taps(dispatch, 1).front())}});
}

} // namespace texel::strips
