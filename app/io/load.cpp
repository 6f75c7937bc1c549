#include "batch/loading.hpp"
#include "batch/runner.hpp"
#include "batch/workers.hpp"
#include "core/image_memory.hpp"
#include "core/text.hpp"
#include "platform/naming_file.hpp"

#include <texel/io.hpp>

namespace texel {
namespace {

/// A batch whose results stay in memory.
class Loader {
public:
  Loader(const Engine& engine, const Pipeline& pipeline, const LoadOptions& options,
         std::size_t files)
      : request_{.recipe = {.pipelines = {pipeline},
                            .frame = options.frame,
                            .max_pixels = options.max_pixels,
                            .depth = options.depth,
                            .to_srgb = !options.keep_colours,
                            .allows_loss = options.allow_loss}},
        crew_(batch::crew_for(request_, files, {}, {})), engine_(engine),
        memory_(crew_.memory_bytes) {}

  int workers() const { return crew_.workers; }

  void load(const batch::Job& job, const batch::RoomFor& room_for) {
    batch::load_frame(job, {request_, memory_, engine_, false, crew_.files_at_once, crew_.cores},
                      room_for);
  }

  Image load(const batch::Job& job) {
    Image image;
    load(job, [&](Shape shape) { return (image = engine_.allocate(shape)).view(); });
    return image;
  }

private:
  batch::Request request_;
  batch::Crew crew_;
  batch::SharedEngine engine_;
  batch::MemoryBudget memory_;
};

std::string text_of(Shape shape) { return to_string(shape.size) + " " + to_string(shape.format); }

} // namespace

Layer load_layer(const std::string& path) {
  LoadedImage file = load_image(Source::open(path), {.frame = 0, .to_srgb = true}, path);
  return {std::make_shared<Image>(std::move(file.image)), file.frame.orientation};
}

Pipeline parse_pipeline(std::string_view text) { return Pipeline::parse(text, load_layer); }

Image load(const Engine& engine, const std::filesystem::path& path, const Pipeline& pipeline,
           const LoadOptions& options) {
  return naming_file(path, [&] {
    return Loader(engine, pipeline, options, 1).load({.input = path, .pipe = Source::open(path)});
  });
}

Image decode(const Engine& engine, std::span<const std::byte> file, const Pipeline& pipeline,
             const LoadOptions& options) {
  const ByteSpan bytes(reinterpret_cast<const std::uint8_t*>(file.data()), file.size());
  return Loader(engine, pipeline, options, 1).load({.pipe = Source::from_bytes(bytes)});
}

ImageStack load_batch(const Engine& engine, std::span<const std::filesystem::path> paths,
                      const Pipeline& pipeline, const LoadOptions& options,
                      const Progress& progress) {
  if (paths.empty()) {
    throw UsageError("there is no file to load");
  }
  Loader loader(engine, pipeline, options, paths.size());
  ImageStack stack{.count = paths.size()};
  std::size_t first = 0; // The file that gave the stack its shape.
  std::mutex stacking;
  const auto room_for = [&](std::size_t index, Shape shape) {
    const std::lock_guard lock(stacking);
    if (!stack.pixels) {
      stack = {shape, paths.size(), allocate_on_page(shape.bytes() * paths.size())};
      first = index;
    } else if (shape != stack.shape) {
      throw Error(fmt::format(
          "it comes to {}, but {} to {}; give all one shape with --cover, --channels or a depth",
          text_of(shape), paths[first].string(), text_of(stack.shape)));
    }
    return stack[index];
  };

  std::size_t done = 0;
  std::mutex reporting;
  batch::for_each_index(paths.size(), loader.workers(), [&](std::size_t index) {
    naming_file(paths[index], [&] {
      loader.load({.input = paths[index], .pipe = Source::open(paths[index])},
                  std::bind_front(room_for, index));
    });
    const std::lock_guard lock(reporting);
    if (progress && !progress(++done, paths.size())) {
      throw Cancelled();
    }
  });
  return stack;
}

} // namespace texel
