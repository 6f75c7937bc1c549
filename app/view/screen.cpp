#include "view/screen.hpp"

#include "platform/modules.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <cstdlib>

namespace texel::view {

const Display& load_display() {
  if (!TEXEL_HAS_WINDOW) {
    throw Error("this texel was built without a window; install libopencv-highgui-dev and "
                "libx11-dev, and build again");
  }
  const auto& display =
      *static_cast<const Display*>(module_symbol("window", "texel_module_display", "the window"));
  if (!display.is_reachable()) {
    const char* name = std::getenv("DISPLAY");
    throw Error(fmt::format("there is no display to open a window on: {}; `texel convert --zoom` "
                            "writes a view to a file",
                            name == nullptr || *name == 0
                                ? "DISPLAY is not set"
                                : fmt::format("DISPLAY={} does not answer", name)));
  }
  return display;
}

} // namespace texel::view
