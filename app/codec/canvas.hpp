#pragma once

#include "codec/backend.hpp"

namespace texel {

/// What becomes of a frame's area before the next frame is drawn.
enum class Disposal : std::uint8_t { keep, clear, restore };

/// One frame of a GIF or an APNG as stored: a patch on what the earlier ones left.
struct Patch {
  Rect area; ///< Inside the canvas.
  Disposal disposal = Disposal::keep;
  int delay_ms = 0;
};

/// Composes an animation's patches into whole frames.
class CanvasReader : public Reader {
public:
  void read(MutableView rows, int first_row) final;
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
  Image canvas_;
  Image covered_;
};

} // namespace texel
