#include "batch/layers.hpp"

#include "codec/colour.hpp"
#include "ops/operation.hpp"

namespace texel::batch {

Pipeline Layers::parse(std::span<const std::string> words) {
  return Pipeline::parse(words, [this](const std::string& name) {
    if (!named_.contains(name)) {
      LoadedImage file = load_image(Source::open(name), limits_, name);
      const Layer layer{std::make_shared<Image>(std::move(file.image)), file.frame.orientation};
      named_.emplace(name, layer);
      files_.emplace(layer.pixels, File{file.frame.colour, layer});
    }
    return named_.at(name);
  });
}

Pipeline Layers::for_colour_space(const Pipeline& pipeline, const ColourSpace& colour) {
  // A folder of scans may have another profile in every file.
  constexpr std::size_t most_spaces_kept = 8;
  return Operation::changed(pipeline, [&](Action action) {
    if (auto* overlay = std::get_if<op::Overlay>(&action)) {
      const std::lock_guard lock(mutex_);
      File& file =
          files_.try_emplace(overlay->layer.pixels, ColourSpace{}, overlay->layer).first->second;
      auto found = std::ranges::find(file.converted, colour, &std::pair<ColourSpace, Layer>::first);
      if (found == file.converted.end()) {
        file.converted.resize(std::min(file.converted.size(), most_spaces_kept - 1));
        std::optional<Image> pixels =
            in_colour_space(file.layer.pixels->view(), file.colour, colour);
        file.converted.emplace_front(
            colour, Layer{pixels ? std::make_shared<Image>(std::move(*pixels)) : file.layer.pixels,
                          file.layer.orientation});
        found = file.converted.begin();
      }
      overlay->layer = found->second;
    }
    return action;
  });
}

} // namespace texel::batch
