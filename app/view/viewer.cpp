#include "view/viewer.hpp"

#include "codec/codec.hpp"
#include "compare/timing.hpp"
#include "platform/output_file.hpp"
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

} // namespace

Viewer::Viewer(Renderer& renderer, Size frame, const Look& look, std::string save_as)
    : renderer_(renderer), camera_(renderer.image_size(), frame), look_(look),
      save_as_(std::move(save_as)) {
  renderer_.render(camera_, look_);
}

void Viewer::run(Screen& screen) {
  screen.show(draw());
  while (true) {
    const std::vector<Input> inputs = screen.poll();
    const std::optional<Size> size = screen.size();
    if (!size) {
      return;
    }
    const bool resized = *size != camera_.frame();
    if (resized) {
      camera_.resize(*size);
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
    camera_.zoom(std::pow(zoom_per_notch, input.notches), input.pointer);
    break;
  case Input::Kind::drag:
    camera_.pan(input.pointer.x - grabbed_.x, input.pointer.y - grabbed_.y);
    break;
  case Input::Kind::press:
    break;
  }
  grabbed_ = input.pointer;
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
  const Look present = look_;
  for (advance(look_); look_ != present; advance(look_)) {
    try {
      renderer_.render(camera_, look_);
      return;
    } catch (const Error& error) {
      message_ = fmt::format("Skipped: {}", error.what());
    }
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
    file.sink().write(encode_image(renderer_.render(camera_, look_), FileFormat::png));
    file.commit();
    message_ = fmt::format("Saved {}", path);
  } catch (const Error& error) {
    message_ = fmt::format("Not saved: {}: {}", path, error.what());
  }
}

View Viewer::draw() {
  MutableView frame;
  compare::Lap lap;
  const auto render = [&] { frame = renderer_.render(camera_, look_, &lap.profile); };
  try {
    lap.wall_ms = compare::wall_milliseconds(render);
  } catch (const UnsupportedError& error) {
    // A variant can suit one zoom and not another, as when a tile outgrows local memory.
    message_ = fmt::format("Back to auto: {}", error.what());
    look_.variant = {};
    lap.wall_ms = compare::wall_milliseconds(render);
  }
  status_ = status_lines(camera_, look_, lap);
  if (!message_.empty()) {
    status_.push_back(message_);
  }
  if (shows_overlay_) {
    draw_overlay(frame, status_);
  }
  return frame;
}

} // namespace texel::view
