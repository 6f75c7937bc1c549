#pragma once

#include "codec/backend.hpp"

#include <cstdlib>

namespace texel {

/// What becomes of a frame's area before the next frame is drawn.
enum class Disposal : std::uint8_t { keep, clear, restore };

/// One frame of a GIF or an APNG as stored: a patch on what the earlier ones left.
struct Patch {
  Rect area; ///< Inside the canvas.
  Disposal disposal = Disposal::keep;
  double delay_ms = 0;
};

/// The least rectangle that holds every pixel in which two frames differ. It may be empty.
Rect changed_area(View before, View after);

/// The same but never empty, and all of `after` if there is no frame before it.
Rect area_to_store(const Image& before, View after);

/// Composes an animation's patches into whole frames.
class CanvasReader : public Reader {
public:
  void read(MutableView rows, int first_row) override;
  void seek(int index) final;

protected:
  /// To be called once `frame.shape` is set. The canvas has its format, with alpha.
  void set_patches(std::vector<Patch> patches);
  /// Is called for each patch in order. The canvas starts transparent.
  virtual void draw(int index, MutableView area) = 0;

private:
  void draw_next();

  std::vector<Patch> patches_;
  int wanted_ = 0;
  int drawn_ = 0;
  Owned<void, std::free> canvas_memory_;
  MutableView canvas_;
  Image covered_;
};

} // namespace texel
