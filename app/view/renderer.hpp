#pragma once

#include "view/camera.hpp"

#include <texel/engine.hpp>

namespace texel::view {

/// What the keys switch.
struct Look {
  Filter filter = Filter::lanczos3;
  /// If set, it is drawn around the image and replaces the edge mode of the operations.
  std::optional<Edge> edge;
  Variant variant;

  bool operator==(const Look&) const = default;
};

/// Keeps the result of the operations on the device, and draws views of it.
class Renderer {
public:
  /// The engine must outlive this.
  Renderer(const Engine& engine, Image source, Pipeline operations);

  Size image_size() const { return size_; }

  /// An 8-bit RGB frame, valid until the next call. Only a new layout or edge mode uploads again.
  /// `profile` receives the commands of the frame itself.
  MutableView render(const Camera& camera, const Look& look, Profile* profile = nullptr);

private:
  struct Resident {
    Layout layout;
    std::optional<Edge> edge;
    DeviceImage image;
  };
  const DeviceImage& resident_for(const Look& look);

  const Engine& engine_;
  Image source_;
  Pipeline operations_;
  Size size_;
  std::optional<Resident> resident_;
  Image frame_;
};

} // namespace texel::view
