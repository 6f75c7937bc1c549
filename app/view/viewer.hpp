#pragma once

#include "view/renderer.hpp"
#include "view/screen.hpp"

namespace texel::view {

/// What the keys and the mouse do, apart from any window.
class Viewer {
public:
  /// Views are saved as `save_as`-1.png, `save_as`-2.png and so on. Throws if `look` cannot run.
  Viewer(Renderer& renderer, Size frame, const Look& look, std::string save_as);

  /// Takes input and shows frames until the user quits or closes the window.
  void run(Screen& screen);

  /// Returns false if the input means quit.
  bool handle(const Input& input);
  /// The next frame, with the overlay.
  View draw();

  const Camera& camera() const { return camera_; }
  const Look& look() const { return look_; }
  /// The overlay's lines, as of the last `draw`.
  const std::vector<std::string>& status() const { return status_; }

private:
  void press(int pressed);
  void switch_look(const std::function<void(Look&)>& advance);
  void save();

  Renderer& renderer_;
  Camera camera_;
  Look look_;
  std::string save_as_;
  Position grabbed_;
  bool shows_overlay_ = true;
  std::string message_; ///< What came of the last key.
  std::vector<std::string> status_;
};

} // namespace texel::view
