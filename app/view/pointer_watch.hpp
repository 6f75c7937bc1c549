#pragma once

#include "view/camera.hpp"

#include <memory>

struct _XDisplay;

namespace texel::view {

/// Asks the X server where the pointer is. highgui's OpenGL window tells only while a button is
/// held.
class PointerWatch {
public:
  PointerWatch();

  /// The pointer's place in this process's window, if it has moved there since the last call.
  std::optional<Position> new_place();

private:
  std::unique_ptr<_XDisplay, int (*)(_XDisplay*)> connection_;
  Point on_screen_{-1, -1};
};

} // namespace texel::view
