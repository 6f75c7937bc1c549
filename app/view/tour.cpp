#include "view/tour.hpp"

#include "compare/timing.hpp"

namespace texel::view {

std::vector<double> time_tour(Viewer& viewer) {
  constexpr int frames_each_way = 60;
  const Position middle = viewer.camera().centre();
  std::vector<double> times;
  for (int frame = 0; frame < 2 * frames_each_way; ++frame) {
    const double way = frame < frames_each_way ? 1 : -1;
    viewer.handle({Input::Kind::wheel, 0, middle, way / 3});
    viewer.handle({Input::Kind::drag, 0, {middle.x + way, middle.y + way}});
    times.push_back(compare::wall_milliseconds([&] { viewer.draw(); }));
  }
  return times;
}

} // namespace texel::view
