// A complete OpenCL host program to start an assignment from. It needs nothing from texel:
//
//   c++ -std=c++17 zoom.cpp -o zoom -lOpenCL -I/usr/include/stb
//   ./zoom zoom.cl photo.png zoomed.png 4
//
// stb_image is short and easy, but is not meant for files from people you do not trust.

#include "host.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>

#include <cmath>
#include <memory>

void zoom(const std::string& kernel_path, const std::string& input, const std::string& output,
          float factor) {
  // 1. Load the picture with four bytes a pixel. CL_RGB is only for packed types such as
  // CL_UNORM_SHORT_565, so OpenCL 1.2 has no image format of three bytes.
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load(input.c_str(), &width, &height, nullptr, STBI_rgb_alpha), stbi_image_free);
  if (!pixels) {
    throw std::runtime_error("cannot load " + input + ": " + stbi_failure_reason());
  }

  // 2. A context owns memory and programs; a queue carries commands to one device.
  const cl::Device device = host::find_device(true);
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);

  // 3. The kernel is compiled now, for this device.
  const cl::Program program = host::build(context, kernel_path);

  // 4. Images hold the pixels; a sampler says how to read between and beyond them.
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
  const cl::Image2D source(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, format, width, height,
                           0, pixels.get());
  const cl::Image2D result(context, CL_MEM_WRITE_ONLY, format, width, height);
  const cl::Sampler sampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_LINEAR);

  // 5. Launch a work-item per pixel. The call returns at once; the event tracks the work.
  cl::Kernel kernel(program, "zoom");
  kernel.setArg(0, source);
  kernel.setArg(1, result);
  kernel.setArg(2, sampler);
  kernel.setArg(3, factor);
  const cl::NDRange range(width, height);
  cl::Event event;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, range, cl::NullRange, nullptr, &event);

  // 6. This queue works in order, as is the default, so this blocking read also waits for the
  // kernel.
  queue.enqueueReadImage(result, CL_TRUE, {0, 0, 0}, {range[0], range[1], 1}, 0, 0, pixels.get());
  if (stbi_write_png(output.c_str(), width, height, 4, pixels.get(), 0) == 0) {
    throw std::runtime_error("cannot write " + output);
  }

  std::cout << width << "x" << height << " in " << host::milliseconds(event) << " ms on "
            << device.getInfo<CL_DEVICE_NAME>() << "\n";
}

int main(int argc, char** argv) {
  const float factor = argc == 5 ? std::strtof(argv[4], nullptr) : 0;
  if (!std::isfinite(factor) || factor <= 0) {
    std::cerr << "usage: zoom KERNEL.cl INPUT OUTPUT.png FACTOR (above 0)\n";
    return 2;
  }
  try {
    zoom(argv[1], argv[2], argv[3], factor);
    return 0;
  } catch (...) {
    return host::report_error();
  }
}
