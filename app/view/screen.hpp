#pragma once

#include "view/camera.hpp"

#include <memory>
#include <string>

namespace texel::view {

/// Keys that have no letter, by their X11 codes.
namespace key {
constexpr int escape = 27;
constexpr int left = 0xff51;
constexpr int up = 0xff52;
constexpr int right = 0xff53;
constexpr int down = 0xff54;
} // namespace key

struct Input {
  enum class Kind : std::uint8_t { key, wheel, press, drag, hover };
  Kind kind = Kind::key;
  int key = 0;
  Position pointer{};
  double notches = 0; ///< Of the wheel; above 0 is away from the user.
};

/// A window on the user's display.
class Screen {
public:
  virtual ~Screen() = default;

  /// Waits a few milliseconds, and returns what the user did since the last call.
  virtual std::vector<Input> poll() = 0;
  /// Unset once the user has closed the window.
  virtual std::optional<Size> size() const = 0;
  /// Takes 8-bit RGB.
  virtual void show(View frame) = 0;
};

/// What the highgui module exports.
struct Display {
  bool (*is_reachable)();
  std::unique_ptr<Screen> (*open)(const std::string& title, Size size);
};

/// Loads highgui. Throws an Error if this build has none, or there is no display.
const Display& load_display();

} // namespace texel::view
