#pragma once

#include "compare/timing.hpp"
#include "view/renderer.hpp"
#include "view/screen.hpp"

namespace texel::view {

/// What the keys and the mouse do, apart from any window.
class Viewer {
public:
  /// Two looks are shown side by side. Views are saved as `save_as`-1.png, `save_as`-2.png and so
  /// on. Throws if a look cannot run.
  Viewer(Renderer& renderer, Size window, std::vector<Look> looks, std::string save_as);

  /// Takes input and shows frames until the user quits or closes the window.
  void run(Screen& screen);

  /// Returns false if the input means quit.
  bool handle(const Input& input);
  /// The next frame, with the overlay.
  View draw();

  Size window() const { return window_; }
  /// Its frame is one pane. Both show the same place.
  const Camera& camera() const { return camera_; }
  /// Of the pane that the keys change, as is the next.
  const Look& look() const { return looks_[chosen_]; }
  /// The overlay's lines, as last drawn.
  const std::vector<std::string>& status() const { return status_; }
  /// The pixel under the pointer, and how two panes differ, as last drawn.
  const std::string& readout() const { return readout_; }

private:
  bool is_split() const { return looks_.size() > 1; }
  Rect area_of(std::size_t pane) const;
  std::size_t pane_at(Position in_window) const;
  Position in_pane(Position in_window) const;

  void press(int pressed);
  void switch_look(const std::function<void(Look&)>& advance);
  void switch_split();
  void save();

  /// The whole window, without the overlay.
  MutableView render(std::vector<compare::Lap>& laps);
  void draw_overlay(MutableView window, const std::vector<compare::Lap>& laps);

  Renderer& renderer_;
  Size window_;
  std::vector<Look> looks_;
  std::size_t chosen_ = 0;
  Camera camera_;
  std::string save_as_;
  Image both_panes_;
  std::optional<Position> pointer_;
  Position grabbed_;
  bool shows_overlay_ = true;
  bool shows_grid_ = true;
  std::string message_; ///< What came of the last key.
  std::vector<std::string> status_;
  std::string readout_;
};

} // namespace texel::view
