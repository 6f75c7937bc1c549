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

/// `look` with the parts that `names` gives, as in "image/sampler" or "buffer/tile/bicubic". Throws
/// a UsageError for a name that is no layout, sampling, schedule or filter.
Look changed_look(Look look, std::string_view names);

/// Keeps the result of the operations on the device, and draws views of it.
class Renderer {
public:
  /// The engine must outlive this.
  Renderer(const Engine& engine, Image source, Pipeline operations);

  Size image_size() const { return size_; }

  /// An 8-bit RGB frame, valid until the next call for that pane, which is 0 or 1. Only a new
  /// layout or edge mode uploads again. `profile` receives the commands of the frame itself.
  MutableView render(const Camera& camera, const Look& look, Profile* profile = nullptr,
                     std::size_t pane = 0);

  /// The result of the operations that a pane last showed.
  View pixels(std::size_t pane) const { return panes_.at(pane).resident->pixels->view(); }
  /// Of the two panes' last frames.
  Difference difference() const;
  /// Frees the second pane, after it has taken the place of the first if `keeps_second`.
  void drop_pane(bool keeps_second);

private:
  struct Resident {
    Layout layout;
    std::optional<Edge> edge;
    std::shared_ptr<const Image> pixels;
    DeviceImage image;
  };
  struct Pane {
    std::optional<Resident> resident;
    Image frame;
  };
  const DeviceImage& resident_for(const Look& look, Pane& pane);

  const Engine& engine_;
  std::shared_ptr<const Image> source_;
  Pipeline operations_;
  Size size_;
  std::array<Pane, 2> panes_;
};

} // namespace texel::view
