// A module, because highgui brings a whole GUI toolkit that no other command should wait for.

#include "view/pointer_watch.hpp"
#include "view/screen.hpp"

#include <texel/opencv.hpp>

#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>

#include <utility>

#include <X11/Xlib.h>

namespace texel::view {
namespace {

/// A plain Qt window would also magnify our frame whenever the wheel turns.
int window_kind() {
  const std::string& build = cv::getBuildInformation();
  const std::size_t line = build.find("  OpenGL support:");
  const bool has_opengl = build.find("YES", line) < build.find('\n', line);
  return has_opengl ? cv::WINDOW_OPENGL : cv::WINDOW_NORMAL;
}

class HighguiScreen : public Screen {
public:
  HighguiScreen(const std::string& title, Size size) {
    cv::namedWindow(name_, window_kind() | cv::WINDOW_FREERATIO | cv::WINDOW_GUI_NORMAL);
    cv::setWindowTitle(name_, title);
    cv::resizeWindow(name_, size.width, size.height);
    cv::setMouseCallback(name_, on_mouse, &inputs_);
  }

  std::vector<Input> poll() override {
    constexpr int wait_ms = 2;
    if (const int pressed = cv::waitKeyEx(wait_ms); pressed > 0) {
      inputs_.push_back({.key = pressed & 0xffff}); // GTK puts the modifiers above.
    }
    if (const std::optional<Position> moved = pointer_.new_place()) {
      inputs_.push_back({Input::Kind::hover, 0, *moved});
    }
    return std::exchange(inputs_, {});
  }

  std::optional<Size> size() const override {
    // Qt tells of a closed window in the first way, and GTK in the second.
    if (cv::getWindowProperty(name_, cv::WND_PROP_VISIBLE) == 0 ||
        cv::getWindowProperty(name_, cv::WND_PROP_AUTOSIZE) < 0) {
      return std::nullopt;
    }
    const cv::Rect area = cv::getWindowImageRect(name_);
    return Size{std::max(area.width, 1), std::max(area.height, 1)};
  }

  void show(View frame) override {
    cv::cvtColor(mat_over(frame), blue_first_, cv::COLOR_RGB2BGR);
    cv::imshow(name_, blue_first_);
  }

private:
  static void on_mouse(int event, int x, int y, int flags, void* list) {
    constexpr double delta_per_notch = 120;
    auto& inputs = *static_cast<std::vector<Input>*>(list);
    const Position pointer{1.0 * x, 1.0 * y};
    if (event == cv::EVENT_MOUSEWHEEL) {
      inputs.push_back(
          {Input::Kind::wheel, 0, pointer, cv::getMouseWheelDelta(flags) / delta_per_notch});
    } else if (event == cv::EVENT_LBUTTONDOWN || event == cv::EVENT_LBUTTONDBLCLK) {
      inputs.push_back({Input::Kind::press, 0, pointer});
    } else if (event == cv::EVENT_MOUSEMOVE && (flags & cv::EVENT_FLAG_LBUTTON) != 0) {
      inputs.push_back({Input::Kind::drag, 0, pointer});
    }
  }

  const std::string name_ = "texel";
  std::vector<Input> inputs_;
  PointerWatch pointer_;
  cv::Mat blue_first_;
};

/// The toolkits abort the process when they find no display.
bool display_answers() {
  ::Display* connection = XOpenDisplay(nullptr);
  if (connection != nullptr) {
    XCloseDisplay(connection);
  }
  return connection != nullptr;
}

std::unique_ptr<Screen> open_highgui(const std::string& title, Size size) {
  return std::make_unique<HighguiScreen>(title, size);
}

} // namespace
} // namespace texel::view

extern "C" [[gnu::visibility("default")]] const texel::view::Display texel_module_display{
    texel::view::display_answers, texel::view::open_highgui};
