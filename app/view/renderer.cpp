#include "view/renderer.hpp"

#include "core/text.hpp"
#include "plan/choice.hpp"
#include "samples/paint.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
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

template <typename Enum> bool take_name(std::string_view name, Enum& value) {
  const bool is_known = std::ranges::contains(Names<Enum>::names, name);
  value = is_known ? parse_name<Enum>(name) : value;
  return is_known;
}

} // namespace

Look changed_look(Look look, std::string_view names) {
  const std::string lowered = lower_case(names);
  Variant& variant = look.variant;
  for (int place = 0; const std::string_view name : split(lowered, '/')) {
    // Three parts have an `auto`, so its place says which is meant.
    const int skipped = name == "auto" ? place : 0;
    if (!(skipped < 1 && take_name(name, variant.layout)) &&
        !(skipped < 2 && take_name(name, variant.sampling)) && !take_name(name, variant.schedule) &&
        !take_name(name, look.filter)) {
      throw UsageError(fmt::format("'{}' is no layout, sampling, schedule or filter; write them as "
                                   "in image/sampler/pixel/bilinear",
                                   name));
    }
    ++place;
  }
  return look;
}

Renderer::Renderer(const Engine& engine, Image source, Pipeline operations)
    : engine_(engine), source_(std::make_shared<Image>(std::move(source))),
      operations_(std::move(operations)),
      size_(engine.result_shape(operations_, source_->view()).size) {}

const DeviceImage& Renderer::resident_for(const Look& look, Pane& pane) {
  const Layout layout = choose_layout(look.variant, engine_.device());
  const std::optional<Edge> edge = operations_.empty() ? std::nullopt : look.edge;
  std::shared_ptr<const Image> pixels = operations_.empty() ? source_ : nullptr;
  for (const Pane& each : panes_) {
    if (each.resident && each.resident->edge == edge) {
      pixels = each.resident->pixels;
      if (each.resident->layout == layout) {
        pane.resident = each.resident;
        return pane.resident->image;
      }
    }
  }
  pane.resident.reset(); // The device may not have room for both.
  if (!pixels) {
    pixels = std::make_shared<Image>(
        engine_.run(edge ? with_edge(operations_, *edge) : operations_, source_->view()));
  }
  pane.resident = {layout, edge, pixels, engine_.upload(pixels->view(), layout)};
  return pane.resident->image;
}

Difference Renderer::difference() const {
  return engine_.difference(panes_[0].frame.view(), panes_[1].frame.view());
}

void Renderer::drop_pane(bool keeps_second) {
  panes_ = {std::move(panes_[keeps_second ? 1 : 0]), {}};
}

MutableView Renderer::render(const Camera& camera, const Look& look, Profile* profile,
                             std::size_t pane) {
  const DeviceImage& image = resident_for(look, panes_.at(pane));
  Image& frame = panes_[pane].frame;
  const Size size = camera.frame();
  if (frame.shape().size != size) {
    frame = Image({size, {}});
  }
  const Colour backdrop = operations_.settings().background.value_or(dark_backdrop);
  samples::fill(frame.view(), {0, 0, size.width, size.height}, backdrop);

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
    engine_.run(steps, image, frame.view().region(piece.target), {look.variant, profile});
  }
  return frame.view();
}

} // namespace texel::view
