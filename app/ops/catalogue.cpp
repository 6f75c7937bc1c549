#include "ops/catalogue.hpp"

#include <algorithm>

namespace texel {

std::span<const Entry> catalogue() {
  using namespace op;
  constexpr Limits sigma{"SIGMA", 0, 300};
  constexpr Limits radius{"R", 0, 500};
  constexpr Limits factor{"F", 0, 100};

  static const std::vector<Entry> entries = {
      {.name = "resize",
       .help = "Scale: 800x600 fits inside; 800, x600, 50%, 10000@; then ! ^ > or <",
       .syntax = resize_syntax(),
       .example = "62%"},
      {.name = "cover",
       .help = "Fill exactly this size and crop what is left over",
       .syntax = size_syntax<Cover>(),
       .example = "400x300"},
      {.name = "pad",
       .help = "Fit inside this size and fill the rest with the background",
       .syntax = size_syntax<Pad>(),
       .example = "400x300"},
      {.name = "zoom",
       .help = "Magnify about a point, in pixels or %, on a canvas of the same size",
       .syntax = zoom_syntax(),
       .example = "2.5@40%,60%"},
      {.name = "crop",
       .help = "Keep this region; without an offset, --gravity places it",
       .syntax = crop_syntax(),
       .example = "640x480+0+0"},
      {.name = "trim",
       .help = "Crop off a border that is within TOLERANCE levels of the top left pixel",
       .syntax = level_syntax(&Trim::tolerance, "TOLERANCE"),
       .example = "10"},
      {.name = "rotate",
       .help = "Turn clockwise on a canvas that grows to fit",
       .syntax = one_number(&Rotate::degrees, {"DEGREES", -1e6, 1e6}),
       .example = "30"},
      {.name = "flip",
       .help = "Mirror left to right (h) or top to bottom (v)",
       .syntax = flip_syntax(),
       .example = "h"},
      {.name = "affine",
       .help = "Move each point to (Ax+By+C, Dx+Ey+F) on a canvas of the same size",
       .syntax = affine_syntax(),
       .example = "1.1,0.2,-3,0.1,1.2,2"},
      {.name = "perspective",
       .help = "Fill the canvas with four corners of the image, clockwise from the top left",
       .syntax = perspective_syntax(),
       .example = "20%,12%,82%,16%,90%,88%,12%,84%"},

      {.name = "blur",
       .help = "Gaussian blur",
       .syntax = one_number(&Blur::sigma, sigma),
       .example = "3"},
      {.name = "sharpen",
       .help = "Unsharp mask: add AMOUNT (default 1) times the detail that a blur removes",
       .syntax =
           numbers_syntax(Sharpen{}, {number<Sharpen>(&Sharpen::sigma, sigma),
                                      number<Sharpen>(&Sharpen::amount, {"AMOUNT", 0, 20, true})}),
       .example = "1,0.8"},
      {.name = "box",
       .help = "Mean of a square of side 2R+1",
       .syntax = one_number(&Box::radius, radius),
       .example = "7"},
      {.name = "median",
       .help = "Median of a square of side 2R+1",
       .syntax = one_number(&Median::radius, {"R", 0, 50}),
       .example = "1"},
      {.name = "erode",
       .help = "Minimum of a square of side 2R+1",
       .syntax = one_number(&Erode::radius, radius),
       .example = "2"},
      {.name = "dilate",
       .help = "Maximum of a square of side 2R+1",
       .syntax = one_number(&Dilate::radius, radius),
       .example = "2"},
      {.name = "bilateral",
       .help = "Blur that keeps edges; SIGMA_COLOUR is in 8-bit levels",
       .syntax = numbers_syntax(
           Bilateral{}, {number<Bilateral>(&Bilateral::sigma_space, {"SIGMA_SPACE", 0.1, 20}),
                         number<Bilateral>(&Bilateral::sigma_colour, {"SIGMA_COLOUR", 0.1, 1e4})}),
       .example = "2.5,30"},
      {.name = "sobel", .help = "Edge strength of each colour", .syntax = {Sobel{}}},
      {.name = "convolve",
       .help = "Weigh the neighbours by a grid of odd sides; also emboss, laplacian",
       .syntax = convolve_syntax(),
       .example = "1,2,1;2,4,2;1,2,1"},
      {.name = "kernel",
       .help = "Run your own OpenCL C function",
       .syntax = kernel_syntax(),
       .example = "my.cl"},

      {.name = "gray", .help = "Grey, by Rec. 601 weights", .syntax = {Gray{}}, .alias = "grey"},
      {.name = "invert", .help = "Negative", .syntax = {Invert{}}},
      {.name = "gamma",
       .help = "Raise to the power 1/G; above 1 brightens",
       .syntax = one_number(&Gamma::value, {"G", 0.05, 20}),
       .example = "2.2"},
      {.name = "brightness",
       .help = "Multiply by F",
       .syntax = one_number(&Brightness::factor, factor),
       .example = "1.2"},
      {.name = "contrast",
       .help = "Multiply the distance from middle grey by F",
       .syntax = one_number(&Contrast::factor, factor),
       .example = "1.3"},
      {.name = "saturation",
       .help = "Multiply the distance from the pixel's own grey by F",
       .syntax = one_number(&Saturation::factor, factor),
       .example = "1.5"},
      {.name = "threshold",
       .help = "Full above T (0 to 255, or %), else zero, for each colour; otsu finds T",
       .syntax = threshold_syntax(),
       .example = "128"},
      {.name = "adaptive-threshold",
       .help = "Full above the mean of a square of side 2R+1 less C levels, else zero",
       .syntax = numbers_syntax(
           AdaptiveThreshold{},
           {number<AdaptiveThreshold>(&AdaptiveThreshold::radius, {"R", 1, 500}),
            number<AdaptiveThreshold>(&AdaptiveThreshold::offset, {"C", -255, 255})}),
       .example = "15,10"},
      {.name = "equalize",
       .help = "Flatten each colour's histogram",
       .syntax = {Equalize{}},
       .alias = "equalise"},
      {.name = "clahe",
       .help = "Equalise in each of TILES by TILES (8) parts, with the gain limited by CLIP",
       .syntax = numbers_syntax(Clahe{}, {number<Clahe>(&Clahe::clip, {"CLIP", 0, 1e5}),
                                          number<Clahe>(&Clahe::tiles, {"TILES", 1, 32, true})}),
       .example = "2"},
      {.name = "normalize",
       .help = "Stretch the colours together to the full range",
       .syntax = {Normalize{}},
       .alias = "normalise"},
      {.name = "auto-levels",
       .help = "Normalise, ignoring this percentage of the samples at each end",
       .syntax = auto_levels_syntax(),
       .example = "0.5"},
      {.name = "lut",
       .help = "Apply a colour look from a 1D or 3D table",
       .syntax = lut_syntax(),
       .example = "look.cube"},
      {.name = "flatten",
       .help = "Remove alpha by laying the image over the background",
       .syntax = {Flatten{}}},
      {.name = "channels",
       .help = "Change to 1 grey, 2 grey and alpha, 3 RGB or 4 RGBA",
       .syntax = one_number(&ToChannels::channels, {"N", 1, 4}),
       .example = "3"},

      {.name = "overlay",
       .help = "Lay another image over this one, such as a watermark",
       .syntax = layer_syntax<Overlay>(),
       .example = "logo.png"},
      {.name = "mask",
       .help = "Multiply alpha by another image's grey, stretched to fit",
       .syntax = layer_syntax<Mask>(),
       .example = "shape.png"},

      {.name = "resample",
       .help = "Scale a window of the source",
       .syntax = resample_syntax(),
       .example = "0.25,0.125,0.5,0.75,21,18",
       .listed = false},
      {.name = "orient",
       .help = "Undo an EXIF orientation",
       .syntax = one_number(&Orient::exif, {"N", 1, 8}),
       .example = "7",
       .listed = false},
      {.name = "linearise",
       .help = "From sRGB's curve to linear light",
       .syntax = {Linearise{}},
       .listed = false},
      {.name = "delinearise",
       .help = "From linear light to sRGB's curve",
       .syntax = {Delinearise{}},
       .listed = false},
      {.name = "swap-red-blue",
       .help = "Exchange red and blue",
       .syntax = {SwapRedBlue{}},
       .listed = false},
      {.name = "to-depth",
       .help = "Change to samples of 2^N bytes",
       .syntax = one_number(&ToDepth::depth, {"N", 0, 2}),
       .example = "1",
       .listed = false},
  };
  return entries;
}

const Entry& entry_of(const Action& action) {
  return *std::ranges::find(catalogue(), action.index(),
                            [](const Entry& entry) { return entry.syntax.blank.index(); });
}

const Entry* find_entry(std::string_view name) {
  for (const Entry& entry : catalogue()) {
    if (entry.name == name || (!name.empty() && entry.alias == name)) {
      return &entry;
    }
  }
  return nullptr;
}

std::string description_of(const Action& action) {
  const Entry& entry = entry_of(action);
  return std::string(entry.name) + (entry.syntax.form.empty() ? "" : " ") +
         entry.syntax.print(action);
}

} // namespace texel
