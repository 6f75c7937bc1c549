#include "samples/gallery.hpp"

#include "codec/codec.hpp"
#include "core/text.hpp"
#include "ops/catalogue.hpp"
#include "samples/paint.hpp"
#include "samples/samples.hpp"

#include <texel/io.hpp>

#include <fmt/core.h>
#include <fmt/os.h>

#include <algorithm>
#include <map>

namespace texel::samples {
namespace {

constexpr Size tile_size{240, 160};
constexpr Size cell_size{256, 200};
constexpr int cells_per_row = 4;

struct Tile {
  std::string caption;
  Image picture;
};

/// For the operations whose example in the help does not suit a picture this small.
std::string gallery_argument(const OptionHelp& option) {
  static const std::map<std::string, std::string> arguments = {
      {"cover", "150x150"},
      {"pad", "150x150"},
      {"crop", "140x100+50+30"},
      {"rotate", "15"},
      {"affine", "1,.4,-30,0,1,0"},
      {"sharpen", "2,2"},
      {"box", "4"},
      {"median", "4"},
      {"bilateral", "4,60"},
      {"convolve", "emboss"},
      {"brightness", "1.5"},
      {"contrast", "1.8"},
      {"saturation", "2.5"},
      {"kernel", "examples/vignette.cl"},
      {"lut", "images/look.cube"},
      {"perspective", "60,40,180,40,240,160,0,160"},
      {"adaptive-threshold", "6,5"},
      {"channels", "1"},
      {"clahe", "4,4"},
      {"overlay", "discs.png"},
      {"mask", "discs.png"}};
  const auto found = arguments.find(option.name);
  return found != arguments.end() ? found->second : option.example;
}

/// Pictures keep their size unless they are too large for a tile.
Image contact_sheet(const Engine& engine, const std::vector<Tile>& tiles) {
  const int rows = (static_cast<int>(tiles.size()) + cells_per_row - 1) / cells_per_row;
  const Size size{cells_per_row * cell_size.width, rows * cell_size.height};
  Image sheet({size, {}});
  fill(sheet.view(), {0, 0, size.width, size.height}, {0.13, 0.14, 0.16});
  const Pipeline fit = Pipeline().resize(to_string(tile_size) + ">").to_channels(3);
  for (int index = 0; const Tile& tile : tiles) {
    const int centre = index % cells_per_row * cell_size.width + cell_size.width / 2;
    const int top = index / cells_per_row * cell_size.height + 8;
    const Size shown = fit.result_shape(tile.picture.shape()).size;
    engine.run(
        fit, tile.picture.view(),
        sheet.view().region({centre - shown.width / 2, top + (tile_size.height - shown.height) / 2,
                             shown.width, shown.height}));
    const int scale = text_width(tile.caption, 2) < cell_size.width ? 2 : 1;
    draw_text(sheet.view(), centre - text_width(tile.caption, scale) / 2,
              top + tile_size.height + 6, tile.caption, scale, {1, 1, 1});
    ++index;
  }
  return sheet;
}

/// Returns the rows of the page's table.
std::string write_operations(const Engine& engine) {
  const Image source = scene(tile_size);
  // Some operations would leave the scene as it is.
  const Image faded = engine.run(Pipeline().contrast(0.35), source.view());
  const auto discs = std::make_shared<const Image>(soft_alpha(tile_size));
  const Image bordered = engine.run(Pipeline().zoom(0.7), source.view());
  const std::map<std::string, const Image*> inputs = {{"normalize", &faded},
                                                      {"auto-levels", &faded},
                                                      {"flatten", discs.get()},
                                                      {"trim", &bordered}};
  const auto load = [&](const std::string& /*name*/) { return Layer{discs}; };

  std::vector<Tile> tiles;
  tiles.push_back({"the source", Image::copy_of(source.view())});
  std::string table;
  for (const OptionHelp& option : pipeline_options()) {
    if (option.is_setting) {
      continue;
    }
    const Image* input = inputs.contains(option.name) ? inputs.at(option.name) : &source;
    const std::string argument = gallery_argument(option);
    const std::string words = fmt::format("--{}{}{}", option.name, argument.empty() ? "" : " ",
                                          argument.empty() ? "" : shell_word(argument));
    tiles.push_back({words, engine.run(Pipeline::parse(words, load), input->view())});
    table += fmt::format("| `{}` | {} |\n", words, replaced(option.help, "|", "\\|"));
  }
  save_image("docs/images/operations.jpg", contact_sheet(engine, tiles).view(), {.quality = 80});
  return table;
}

void write_settings(const Engine& engine) {
  std::vector<Tile> tiles;
  const auto show = [&](const Image& source, const std::string& steps, const std::string& setting) {
    tiles.push_back({setting.empty() ? "without --linear" : setting,
                     engine.run(Pipeline::parse(steps + " " + setting), source.view())});
  };
  const Image text = chart();
  for (const std::string_view filter : Names<Filter>::names) {
    show(text, "--crop 24x16+408+328 --resize 1000%", fmt::format("--filter {}", filter));
  }
  show(text, "--crop 240x160+200+40 --blur 4", "");
  show(text, "--crop 240x160+200+40 --blur 4", "--linear");
  for (const std::string_view edge : Names<Edge>::names) {
    show(text, "--crop 240x160+158+3 --blur 12", fmt::format("--edge {}", edge));
  }
  save_image("docs/images/settings.jpg", contact_sheet(engine, tiles).view(), {.quality = 80});
}

/// The result of the README's first command.
void write_after(const Engine& engine) {
  const Pipeline steps =
      Pipeline::parse("--cover 240x240 --auto-levels 1 --lut images/look.cube --sharpen 1");
  save_image("docs/images/after.jpg", load(engine, "images/scene.jpg", steps).view());
}

} // namespace

void write_gallery() {
  const Engine engine;
  const std::string table = write_operations(engine);
  write_settings(engine);
  write_after(engine);
  fmt::output_file("docs/gallery.md")
      .print(R"(# Gallery

`cmake --build build --target samples` writes this page, its pictures and `images/`.

## Operations

The source is 240x160. `--normalize` and `--auto-levels` are shown on a faded copy of it, and
`--trim` on a small copy with a white border. `--flatten`, `--overlay` and `--mask` take discs with
soft alpha edges. The result of `--rotate` is shrunk to fit.

![Every operation, applied to a rendered scene](images/operations.jpg)

| As shown | What it does |
|---|---|
{}
## Settings

Each filter enlarges small text ten times. `--linear` and `--edge` are shown on a blur.

![The filters, linear light and the edge modes](images/settings.jpg)

## Sample images

| File | What it shows |
|---|---|
| [scene.jpg](../images/scene.jpg) | Smooth shading, sharp edges and a floor whose detail gets finer with distance |
| [chart.png](../images/chart.png) | Saturated colours, ramps, lines one to four pixels wide, and text |
| [zone-plate.png](../images/zone-plate.png) | Aliasing: any ring that is not centred on the middle was made by scaling |
| [soft-alpha.png](../images/soft-alpha.png) | Transparent pixels hold pure green, so a filter that ignores alpha leaves a green fringe |
| [look.cube](../images/look.cube) | A small colour table for `--lut`, which cools the shadows and warms the lights |
)",
             table);
}

} // namespace texel::samples
