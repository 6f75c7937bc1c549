// Blurs one picture in image objects, and again in buffers.
//
//   c++ -std=c++17 image-vs-buffer.cpp -o image-vs-buffer -lOpenCL
//   ./image-vs-buffer [KERNELS.cl]
//
// Things to try:
// - Make the picture larger, and see which time grows faster.
// - Ask for CL_RGB in place of CL_RGBA, and read the error.

#include "host.hpp"

int main(int argc, char** argv) try {
  const cl::Device device = host::find_device(true);
  const cl::Context context(device);
  const cl::Program program = host::build(context, argc > 1 ? argv[1] : "image-vs-buffer.cl");
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);

  const int width = 640;
  const int height = 480;
  const cl::NDRange range(width, height);
  std::vector<cl_uchar4> pixels = host::test_picture(width, height);
  std::vector<cl_uchar4> blurred(pixels.size());
  const cl_mem_flags input = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
  cl::Event event;

  // An image has a format and a size, and is read back as a rectangle.
  const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
  const cl::Image2D source_image(context, input, format, width, height, 0, pixels.data());
  const cl::Image2D result_image(context, CL_MEM_WRITE_ONLY, format, width, height);
  queue.enqueueNDRangeKernel(host::kernel(program, "blur_image", source_image, result_image),
                             cl::NullRange, range, cl::NullRange, nullptr, &event);
  queue.enqueueReadImage(result_image, CL_TRUE, {0, 0, 0}, {width, height, 1}, 0, 0,
                         blurred.data());
  std::cout << "blur_image took " << host::milliseconds(event) << " ms\n";
  host::save("by-image.ppm", blurred, width);

  // A buffer has only a length, so the kernel is told the size.
  const std::size_t bytes = pixels.size() * sizeof(cl_uchar4);
  const cl::Buffer source(context, input, bytes, pixels.data());
  const cl::Buffer result(context, CL_MEM_WRITE_ONLY, bytes);
  queue.enqueueNDRangeKernel(host::kernel(program, "blur_buffer", source, result, width, height),
                             cl::NullRange, range, cl::NullRange, nullptr, &event);
  queue.enqueueReadBuffer(result, CL_TRUE, 0, bytes, blurred.data());
  std::cout << "blur_buffer took " << host::milliseconds(event) << " ms\n";
  host::save("by-buffer.ppm", blurred, width);
  return 0;
} catch (...) {
  return host::report_error();
}
