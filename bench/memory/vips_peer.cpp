// libvips's nearest call for each operation, with its defaults where those are faster: integer
// masks, and a cheap first shrink. It ignores alpha, which spares it work that texel does.

#include "ops/lowering.hpp"
#include "peers.hpp"

#include <vips/vips8>

#include <algorithm>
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

VipsPrecision precision_for(const Step& step) {
  return step.source.format.depth == Depth::u8 ? VIPS_PRECISION_INTEGER : VIPS_PRECISION_FLOAT;
}

// Its rank filters take seconds, so there OpenCV is the one to beat.
VipsCall vips_call(const auto& /*other*/, const Step& /*step*/) { return {}; }

VipsCall vips_call(const op::Resize& /*resize*/, const Step& step) {
  const std::map<Filter, VipsKernel> kernels = {{Filter::nearest, VIPS_KERNEL_NEAREST},
                                                {Filter::bilinear, VIPS_KERNEL_LINEAR},
                                                {Filter::bicubic, VIPS_KERNEL_CUBIC},
                                                {Filter::mitchell, VIPS_KERNEL_MITCHELL},
                                                {Filter::lanczos3, VIPS_KERNEL_LANCZOS3}};
  const Filter filter =
      step.is<family::Resample>() ? step.as<family::Resample>().filter : Filter::nearest;
  if (!kernels.contains(filter)) {
    return {};
  }
  return [size = step.result.size, kernel = kernels.at(filter)](const VImage& in) {
    return in.resize(
        1.0 * size.width / in.width(),
        VImage::option()->set("vscale", 1.0 * size.height / in.height())->set("kernel", kernel));
  };
}

VipsCall vips_call(const op::Blur& blur, const Step& step) {
  return [=, precision = precision_for(step)](const VImage& in) {
    const double at_three_sigma = std::exp(-4.5);
    return in.gaussblur(
        blur.sigma, VImage::option()->set("min_ampl", at_three_sigma)->set("precision", precision));
  };
}

VipsCall vips_call(const op::Sharpen& sharpen, const Step& step) {
  return [=, blurred = vips_call(op::Blur{sharpen.sigma}, step)](const VImage& in) {
    return in * (1 + sharpen.amount) - blurred(in) * sharpen.amount;
  };
}

VImage matrix_of(std::vector<double> weights, int height, double sum) {
  const int count = static_cast<int>(weights.size());
  VImage matrix = VImage::new_matrix(count / height, height, weights.data(), count).copy();
  matrix.set("scale", sum);
  return matrix;
}

VipsCall vips_call(const op::Box& box, const Step& step) {
  const int side = 2 * box.radius + 1;
  return [ones = matrix_of(std::vector(side, 1.0), 1, side),
          precision = precision_for(step)](const VImage& in) {
    return in.convsep(ones, VImage::option()->set("precision", precision));
  };
}

VipsCall vips_call(const op::Convolve& convolve, const Step& step) {
  const auto weights = convolve.rows | std::views::join | std::ranges::to<std::vector>();
  const VImage matrix = matrix_of(weights, static_cast<int>(convolve.rows.size()),
                                  weights[0] / step.maths.parameters[0]);
  return [matrix, precision = precision_for(step)](const VImage& in) {
    return in.conv(matrix, VImage::option()->set("precision", precision));
  };
}

VipsCall vips_call(const op::Sobel& /*sobel*/, const Step& /*step*/) {
  return [](const VImage& in) { return in.sobel(); };
}

VipsCall vips_call(const op::Flip& flip, const Step& /*step*/) {
  return [=](const VImage& in) {
    return flip.direction == Flip::horizontal ? in.fliphor() : in.flipver();
  };
}

bool warps_bilinearly(const Step& step) {
  return step.is<family::Warp>() && step.as<family::Warp>().filter == Filter::bilinear;
}

VipsCall vips_call(const op::Rotate& rotate, const Step& step) {
  if (rotate.degrees == 90) {
    return [](const VImage& in) { return in.rot90(); };
  }
  // Its canvas may differ by one.
  return !warps_bilinearly(step) ? VipsCall() : [=, size = step.result.size](const VImage& in) {
    return in.rotate(rotate.degrees).embed(0, 0, size.width, size.height);
  };
}

VipsCall vips_call(const op::Affine& affine, const Step& step) {
  return !warps_bilinearly(step)
             ? VipsCall()
             : [m = affine.matrix, size = step.result.size](const VImage& in) {
                 return in.affine({m[0], m[1], m[3], m[4]},
                                  VImage::option()
                                      ->set("odx", m[2])
                                      ->set("ody", m[5])
                                      ->set("oarea", std::vector{0, 0, size.width, size.height}));
               };
}

VipsCall vips_call(const op::Invert& /*invert*/, const Step& /*step*/) {
  return [](const VImage& in) { return in.invert(); };
}

VipsCall vips_call(const op::Gamma& gamma, const Step& /*step*/) {
  return [=](const VImage& in) { return in.gamma(VImage::option()->set("exponent", gamma.value)); };
}

VipsCall vips_call(const op::Contrast& contrast, const Step& step) {
  return [=, depth = step.source.format.depth](const VImage& in) {
    return in.linear(contrast.factor, white_level(depth) * (1 - contrast.factor) / 2,
                     VImage::option()->set("uchar", depth == Depth::u8));
  };
}

VipsCall vips_call(const op::Equalize& /*equalize*/, const Step& step) {
  return step.source.format.depth == Depth::f32 ? VipsCall()
                                                : [](const VImage& in) { return in.hist_equal(); };
}

VipsCall vips_call(const op::AutoLevels& levels, const Step& step) {
  return step.source.format != Format{1} ? VipsCall() : [=](const VImage& in) {
    // Its own `percent` would count the image once for each end.
    const VImage below = in.hist_find().hist_cum().copy_memory();
    const auto level_at = [&](double percent) {
      return (below <= percent / 100 * in.width() * in.height()).avg() / 255 * below.width();
    };
    const double lowest = level_at(levels.percent);
    const double gain = 255 / (level_at(100 - levels.percent) - lowest);
    return in.linear(gain, -lowest * gain, VImage::option()->set("uchar", true));
  };
}

VipsCall vips_call(const op::Overlay& /*overlay*/, const Step& step) {
  return [blend = *step.layer](const VImage& in) {
    const auto in_srgb = [](const VImage& image) {
      return image.copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
    };
    // Its result always has alpha, which would take it another pass to drop.
    return in_srgb(in).composite2(
        in_srgb(image_of(blend.image->view())), VIPS_BLEND_MODE_OVER,
        VImage::option()->set("x", blend.place.x)->set("y", blend.place.y));
  };
}

VipsCall vips_call(const op::Trim& trim, const Step& /*step*/) {
  return [=](const VImage& in) {
    Rect kept;
    // As line art it skips a median, and so does what texel does.
    kept.x = in.find_trim(&kept.y, &kept.width, &kept.height,
                          VImage::option()
                              ->set("threshold", trim.tolerance)
                              ->set("background", in.getpoint(0, 0))
                              ->set("line_art", true));
    return in.crop(kept.x, kept.y, kept.width, kept.height);
  };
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
  std::vector<VipsCall> calls;
  for (const SingleStep& single : single_steps(pipeline, source.shape)) {
    calls.push_back(std::visit([&](const auto& action) { return vips_call(action, single.step); },
                               single.action));
  }
  if (calls.empty() || std::ranges::any_of(calls, std::logical_not{})) {
    return {};
  }
  return [=, other = std::make_shared<Image>()] {
    VImage image = image_of(source);
    const VipsBandFormat format = image.format();
    for (const VipsCall& call : calls) {
      image = call(image);
      image = image.format() == format ? image : image.cast(format);
    }
    const Shape made{{image.width(), image.height()}, {image.bands(), result.shape.format.depth}};
    if (made != result.shape && made != other->shape()) {
      *other = Image(made);
    }
    image.write(image_of(made == result.shape ? result : other->view()));
  };
}

} // namespace texel::bench
