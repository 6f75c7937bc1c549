#include "view/renderer.hpp"

#include "plan/choice.hpp"
#include "samples/paint.hpp"

#include <utility>

namespace texel::view {
namespace {

constexpr Colour dark_backdrop{0.2, 0.2, 0.2};

Pipeline with_edge(const Pipeline& operations, Edge edge) {
  Pipeline changed;
  for (Pipeline& single : operations.one_by_one()) {
    changed.then(single.edge(edge));
  }
  return changed;
}

} // namespace

Renderer::Renderer(const Engine& engine, Image source, Pipeline operations)
    : engine_(engine), source_(std::move(source)), operations_(std::move(operations)),
      size_(engine.result_shape(operations_, source_.view()).size) {}

const DeviceImage& Renderer::resident_for(const Look& look) {
  const Layout layout = choose_layout(look.variant, engine_.device());
  const bool has_operations = !operations_.empty();
  const std::optional<Edge> edge = has_operations ? look.edge : std::nullopt;
  if (!resident_ || resident_->layout != layout || resident_->edge != edge) {
    resident_.reset(); // The device may not have room for two.
    const Image processed =
        has_operations
            ? engine_.run(edge ? with_edge(operations_, *edge) : operations_, source_.view())
            : Image();
    resident_ = {
        layout, edge,
        engine_.upload((has_operations ? processed : std::as_const(source_)).view(), layout)};
  }
  return resident_->image;
}

MutableView Renderer::render(const Camera& camera, const Look& look, Profile* profile) {
  const DeviceImage& image = resident_for(look);
  const Size size = camera.frame();
  if (frame_.shape().size != size) {
    frame_ = Image({size, {}});
  }
  const Colour backdrop = operations_.settings().background.value_or(dark_backdrop);
  samples::fill(frame_.view(), {0, 0, size.width, size.height}, backdrop);

  for (const Piece& piece : camera.pieces(look.edge.value_or(Edge::zero))) {
    Pipeline steps;
    steps.filter(look.filter).linear(operations_.settings().linear).background(backdrop);
    steps.resample(piece.source, piece.target.size()).to_channels(3).to_depth(Depth::u8);
    if (piece.mirrored_x) {
      steps.flip(Flip::horizontal);
    }
    if (piece.mirrored_y) {
      steps.flip(Flip::vertical);
    }
    engine_.run(steps, image, frame_.view().region(piece.target), {look.variant, profile});
  }
  return frame_.view();
}

} // namespace texel::view
