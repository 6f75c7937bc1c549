#include "view/pointer_watch.hpp"

#include <unistd.h>

#include <utility>

#include <X11/Xatom.h>
#include <X11/Xlib.h>

namespace texel::view {
namespace {

/// The window within `window` that the pointer is over, and the pointer's place in `window`.
std::pair<::Window, Point> pointer_in(::Display* connection, ::Window window) {
  ::Window root = None;
  ::Window child = None;
  Point on_root;
  Point place;
  unsigned buttons = 0;
  XQueryPointer(connection, window, &root, &child, &on_root.x, &on_root.y, &place.x, &place.y,
                &buttons);
  return {child, place};
}

bool is_own_window(::Display* connection, ::Window window) {
  Atom type = None;
  int bits = 0;
  unsigned long count = 0;
  unsigned long left_over = 0;
  unsigned char* data = nullptr;
  XGetWindowProperty(connection, window, XInternAtom(connection, "_NET_WM_PID", False), 0, 1, False,
                     XA_CARDINAL, &type, &bits, &count, &left_over, &data);
  const std::unique_ptr<unsigned char, int (*)(void*)> owned(data, XFree);
  return count == 1 && bits == 32 && *reinterpret_cast<const long*>(data) == getpid();
}

} // namespace

PointerWatch::PointerWatch() : connection_(XOpenDisplay(nullptr), XCloseDisplay) {}

std::optional<Position> PointerWatch::new_place() {
  ::Display* connection = connection_.get();
  if (connection == nullptr) {
    return std::nullopt;
  }
  auto [window, on_screen] = pointer_in(connection, XDefaultRootWindow(connection));
  if (std::exchange(on_screen_, on_screen) == on_screen) {
    return std::nullopt;
  }
  // Another program's window may close as we ask about it, and Xlib would then exit.
  const XErrorHandler usual = XSetErrorHandler([](::Display*, XErrorEvent*) { return 0; });
  std::optional<Position> found;
  while (window != None && !found) {
    const auto [child, place] = pointer_in(connection, window);
    if (is_own_window(connection, window)) {
      found = {1.0 * place.x, 1.0 * place.y};
    }
    window = child;
  }
  XSetErrorHandler(usual);
  return found;
}

} // namespace texel::view
