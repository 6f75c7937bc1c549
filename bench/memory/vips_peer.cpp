// libvips's nearest call for each operation, with its defaults where those are faster: integer
// masks, and a cheap first shrink. It ignores alpha, which spares it work that texel does.

#include "core/text.hpp"
#include "ops/step.hpp"
#include "peers.hpp"

#include <vips/vips8>

#include <cmath>
#include <map>

namespace texel::bench {
namespace {

using vips::VImage;
using VipsCall = std::function<VImage(const VImage&)>;

VImage image_of(View view) {
  constexpr std::array depths = {VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_FLOAT};
  const auto [size, format] = view.shape;
  return VImage::new_from_memory(const_cast<std::byte*>(view.data), view.shape.bytes(), size.width,
                                 size.height, format.channels,
                                 depths.at(static_cast<std::size_t>(format.depth)));
}

VipsCall vips_call(const Operation& operation, const Step& step, Shape from) {
  const std::vector<double>& n = operation.numbers;
  const std::string& name = operation.name;
  const Size size = step.result.size;
  const int side = 2 * step.radius.width + 1;
  const auto precision =
      from.format.depth == Depth::u8 ? VIPS_PRECISION_INTEGER : VIPS_PRECISION_FLOAT;
  const auto blurred = [=](const VImage& in) {
    const double at_three_sigma = std::exp(-4.5);
    return in.gaussblur(
        n[0], VImage::option()->set("min_ampl", at_three_sigma)->set("precision", precision));
  };
  const std::map<Filter, VipsKernel> kernels = {{Filter::nearest, VIPS_KERNEL_NEAREST},
                                                {Filter::bilinear, VIPS_KERNEL_LINEAR},
                                                {Filter::bicubic, VIPS_KERNEL_CUBIC},
                                                {Filter::mitchell, VIPS_KERNEL_MITCHELL},
                                                {Filter::lanczos3, VIPS_KERNEL_LANCZOS3}};

  if (name == "resize" && kernels.contains(step.filter)) {
    return [=, kernel = kernels.at(step.filter)](const VImage& in) {
      return in.resize(
          1.0 * size.width / in.width(),
          VImage::option()->set("vscale", 1.0 * size.height / in.height())->set("kernel", kernel));
    };
  }
  if (name == "blur") {
    return blurred;
  }
  if (name == "box") {
    std::vector<double> ones(side, 1);
    VImage mask = VImage::new_matrix(side, 1, ones.data(), side).copy();
    mask.set("scale", 1.0 * side);
    return [=](const VImage& in) {
      return in.convsep(mask, VImage::option()->set("precision", precision));
    };
  }
  if (name == "convolve") {
    std::vector<double> weights(n.begin() + 2, n.end());
    VImage mask = VImage::new_matrix(side, 2 * step.radius.height + 1, weights.data(),
                                     static_cast<int>(weights.size()))
                      .copy();
    mask.set("scale", weights[0] / step.parameters[0]);
    return [=](const VImage& in) {
      return in.conv(mask, VImage::option()->set("precision", precision));
    };
  }
  if (name == "sharpen") {
    return [=](const VImage& in) { return in * (1 + n[1]) - blurred(in) * n[1]; };
  }
  if (name == "sobel") {
    return [](const VImage& in) { return in.sobel(); };
  }
  if (name == "rotate" && n[0] == 90) {
    return [](const VImage& in) { return in.rot90(); };
  }
  if (name == "flip") {
    return [=](const VImage& in) { return n[0] == 0 ? in.fliphor() : in.flipver(); };
  }
  if (name == "rotate" && step.filter == Filter::bilinear) {
    return [=](const VImage& in) {
      return in.rotate(n[0]).embed(0, 0, size.width, size.height); // Its canvas may differ by one.
    };
  }
  if (name == "affine" && step.filter == Filter::bilinear) {
    std::vector<double> m;
    for (const std::string_view value : split(operation.argument, ',')) {
      m.push_back(parse_number(value).value());
    }
    return [=](const VImage& in) {
      return in.affine({m[0], m[1], m[3], m[4]},
                       VImage::option()
                           ->set("odx", m[2])
                           ->set("ody", m[5])
                           ->set("oarea", std::vector{0, 0, size.width, size.height}));
    };
  }
  if (name == "invert") {
    return [](const VImage& in) { return in.invert(); };
  }
  if (name == "gamma") {
    return [=](const VImage& in) { return in.gamma(VImage::option()->set("exponent", n[0])); };
  }
  if (name == "contrast") {
    return [=](const VImage& in) {
      return in.linear(n[0], white_level(from.format.depth) * (1 - n[0]) / 2,
                       VImage::option()->set("uchar", from.format.depth == Depth::u8));
    };
  }
  if (name == "equalize" && from.format.depth != Depth::f32) {
    return [](const VImage& in) { return in.hist_equal(); };
  }
  return {}; // Its rank filters take seconds, so OpenCV is the one to beat.
}

} // namespace

Image load_with_vips(const char* path) {
  if (VIPS_INIT("texel-bench") != 0) {
    throw Error("libvips did not start");
  }
  vips_cache_set_max(0); // Or a repeat would only fetch the last result.
  const VImage loaded = VImage::new_from_file(path).colourspace(VIPS_INTERPRETATION_sRGB);
  Image image({{loaded.width(), loaded.height()}, {loaded.bands()}});
  loaded.write(image_of(image.view()));
  return image;
}

std::string vips_version_text() { return vips_version_string(); }

Work vips_work(const Pipeline& pipeline, View source, MutableView result) {
  const Steps steps = lower(pipeline, source.shape);
  if (steps.size() != pipeline.operations().size()) {
    return {};
  }
  std::vector<VipsCall> calls;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Shape from = i == 0 ? source.shape : steps[i - 1].result;
    if (!calls.emplace_back(vips_call(pipeline.operations()[i], steps[i], from))) {
      return {};
    }
  }
  return [=] {
    VImage image = image_of(source);
    const VipsBandFormat format = image.format();
    for (const VipsCall& call : calls) {
      image = call(image);
      image = image.format() == format ? image : image.cast(format);
    }
    image.write(image_of(result));
  };
}

} // namespace texel::bench
