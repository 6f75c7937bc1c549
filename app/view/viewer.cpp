#include "view/viewer.hpp"

#include "codec/codec.hpp"
#include "platform/output_file.hpp"
#include "samples/paint.hpp"
#include "view/inspection.hpp"
#include "view/overlay.hpp"

#include <fmt/core.h>

#include <cmath>

namespace texel::view {
namespace {

const double zoom_per_notch = std::pow(2, 0.25);

template <typename Enum> void to_next(Enum& value) {
  value = static_cast<Enum>((static_cast<std::size_t>(value) + 1) % Names<Enum>::names.size());
}

void to_next(std::optional<Edge>& edge) {
  if (!edge) {
    edge = all_values<Edge>().front();
  } else if (edge == all_values<Edge>().back()) {
    edge.reset();
  } else {
    to_next(*edge);
  }
}

Size pane_size(Size window, std::size_t panes) {
  constexpr int divider = 4;
  return {panes == 1 ? window.width : std::max(1, (window.width - divider) / 2), window.height};
}

std::string in_words(const Difference& difference, Size frame) {
  return difference.differing_pixels == 0
             ? "the two sides are the same"
             : fmt::format("{:.3g}% of pixels differ, by up to {} of 255",
                           100.0 * difference.differing_pixels / frame.pixels(),
                           difference.largest_error);
}

} // namespace

Viewer::Viewer(Renderer& renderer, Size window, std::vector<Look> looks, std::string save_as)
    : renderer_(renderer), window_(window), looks_(std::move(looks)), chosen_(looks_.size() - 1),
      camera_(renderer.image_size(), pane_size(window, looks_.size())),
      save_as_(std::move(save_as)) {
  for (std::size_t pane = 0; pane < looks_.size(); ++pane) {
    renderer_.render(camera_, looks_[pane], nullptr, pane);
  }
}

Rect Viewer::area_of(std::size_t pane) const {
  const auto [width, height] = camera_.frame();
  return {pane == 0 ? 0 : window_.width - width, 0, width, height};
}

std::size_t Viewer::pane_at(Position in_window) const {
  return is_split() && in_window.x >= window_.width / 2.0 ? 1 : 0;
}

Position Viewer::in_pane(Position in_window) const {
  return {in_window.x - area_of(pane_at(in_window)).x, in_window.y};
}

void Viewer::run(Screen& screen) {
  screen.show(draw());
  while (true) {
    const std::vector<Input> inputs = screen.poll();
    const std::optional<Size> size = screen.size();
    if (!size) {
      return;
    }
    const bool resized = *size != window_;
    if (resized) {
      window_ = *size;
      camera_.resize(pane_size(window_, looks_.size()));
    }
    for (const Input& input : inputs) {
      if (!handle(input)) {
        return;
      }
    }
    if (resized || !inputs.empty()) {
      screen.show(draw());
    }
  }
}

bool Viewer::handle(const Input& input) {
  switch (input.kind) {
  case Input::Kind::key:
    press(input.key);
    return input.key != 'q' && input.key != key::escape;
  case Input::Kind::wheel:
    camera_.zoom(std::pow(zoom_per_notch, input.notches), in_pane(input.pointer));
    break;
  case Input::Kind::drag:
    camera_.pan(input.pointer.x - grabbed_.x, input.pointer.y - grabbed_.y);
    break;
  case Input::Kind::press:
    chosen_ = pane_at(input.pointer);
    break;
  case Input::Kind::hover:
    pointer_ = input.pointer;
    return true;
  }
  pointer_ = grabbed_ = input.pointer;
  return true;
}

void Viewer::press(int pressed) {
  const double step = camera_.frame().height / 8.0;
  message_.clear();
  switch (pressed) {
  case 'f':
    return switch_look([](Look& look) { to_next(look.filter); });
  case 'e':
    return switch_look([](Look& look) { to_next(look.edge); });
  case 'l':
    return switch_look([](Look& look) { to_next(look.variant.layout); });
  case 'm':
    return switch_look([](Look& look) { to_next(look.variant.sampling); });
  case 'c':
    return switch_look([](Look& look) { to_next(look.variant.schedule); });
  case 'v':
    return switch_split();
  case 'x':
    chosen_ = (chosen_ + 1) % looks_.size();
    return;
  case 'g':
    shows_grid_ = !shows_grid_;
    return;
  case 's':
    return save();
  case '0':
    return camera_.fit();
  case '1':
    return camera_.zoom(1 / camera_.scale(), camera_.centre());
  case '+':
  case '=':
    return camera_.zoom(zoom_per_notch, camera_.centre());
  case '-':
    return camera_.zoom(1 / zoom_per_notch, camera_.centre());
  case key::left:
  case key::right:
    return camera_.pan(pressed == key::left ? step : -step, 0);
  case key::up:
  case key::down:
    return camera_.pan(0, pressed == key::up ? step : -step);
  case 'h':
    shows_overlay_ = !shows_overlay_;
    return;
  default:
    return;
  }
}

/// Passes over the values that cannot run. Every cycle comes back to the present one.
void Viewer::switch_look(const std::function<void(Look&)>& advance) {
  Look& look = looks_[chosen_];
  const Look present = look;
  for (advance(look); look != present; advance(look)) {
    try {
      renderer_.render(camera_, look, nullptr, chosen_);
      return;
    } catch (const Error& error) {
      message_ = fmt::format("Skipped: {}", error.what());
    }
  }
}

/// A new pane starts with the next layout, so that there is something to compare.
void Viewer::switch_split() {
  if (is_split()) {
    renderer_.drop_pane(chosen_ == 1);
  }
  looks_ = std::vector(is_split() ? 1 : 2, look());
  chosen_ = looks_.size() - 1;
  camera_.resize(pane_size(window_, looks_.size()));
  if (is_split()) {
    switch_look([](Look& look) { to_next(look.variant.layout); });
  }
}

void Viewer::save() {
  std::string path;
  int number = 0;
  std::error_code ignored; // Writing the file gives the better message.
  do {
    path = fmt::format("{}-{}.png", save_as_, ++number);
  } while (exists(std::filesystem::symlink_status(path, ignored)));
  try {
    OutputFile file(path, Replace::never);
    std::vector<compare::Lap> laps;
    file.sink().write(encode_image(render(laps), FileFormat::png));
    file.commit();
    message_ = fmt::format("Saved {}", path);
  } catch (const Error& error) {
    message_ = fmt::format("Not saved: {}: {}", path, error.what());
  }
}

MutableView Viewer::render(std::vector<compare::Lap>& laps) {
  if (is_split() && both_panes_.shape().size != window_) {
    both_panes_ = Image({window_, {}});
  }
  MutableView frame;
  for (std::size_t pane = 0; pane < looks_.size(); ++pane) {
    compare::Lap& lap = laps.emplace_back();
    const auto draw_pane = [&] {
      frame = renderer_.render(camera_, looks_[pane], &lap.profile, pane);
    };
    try {
      lap.wall_ms = compare::wall_milliseconds(draw_pane);
    } catch (const UnsupportedError& error) {
      // A variant can suit one zoom and not another, as when a tile outgrows local memory.
      message_ = fmt::format("Back to auto: {}", error.what());
      looks_[pane].variant = {};
      lap.wall_ms = compare::wall_milliseconds(draw_pane);
    }
    if (is_split()) {
      copy_pixels(frame, both_panes_.view().region(area_of(pane)));
    }
  }
  if (!is_split()) {
    return frame;
  }
  const int left = area_of(0).right();
  samples::fill(both_panes_.view(), {left, 0, area_of(1).x - left, window_.height}, {0, 0, 0});
  return both_panes_.view();
}

void Viewer::draw_overlay(MutableView window, const std::vector<compare::Lap>& laps) {
  const std::optional<Point> pointed =
      pointer_ ? camera_.pixel_at(in_pane(*pointer_)) : std::nullopt;
  readout_ = pointed ? describe_pixel(renderer_.pixels(pane_at(*pointer_)), *pointed) + '\t' : "";
  readout_ += is_split() ? in_words(renderer_.difference(), camera_.frame()) : "";
  for (std::size_t pane = 0; pane < looks_.size(); ++pane) {
    std::vector<std::string> lines = status_lines(camera_, looks_[pane], laps[pane]);
    if (pane == chosen_) {
      if (!message_.empty()) {
        lines.push_back(message_);
      }
      status_ = lines;
    }
    if (shows_grid_) {
      draw_grid(window.region(area_of(pane)), camera_, renderer_.pixels(pane), pointed);
    }
    draw_status(window.region(area_of(pane)), lines, is_split() && pane == chosen_);
  }
  draw_footer(window, readout_, is_split());
}

View Viewer::draw() {
  std::vector<compare::Lap> laps;
  const MutableView window = render(laps);
  if (shows_overlay_) {
    draw_overlay(window, laps);
  }
  return window;
}

} // namespace texel::view
