// Stores the same bytes in images of several formats, and prints what a kernel reads.
//
//   c++ -std=c++17 float4.cpp -o float4 -lOpenCL
//   ./float4 [KERNELS.cl]
//
// Things to try:
// - Add CL_SNORM_INT8, CL_UNORM_INT16 or CL_R to the list. A device need not have them all.
// - Read the CL_UNSIGNED_INT8 image with read_one. The result is undefined, and no error says so.

#include "host.hpp"

#include <array>

int main(int argc, char** argv) try {
  const cl::Device device = host::find_device(true);
  const cl::Context context(device);
  const cl::Program program = host::build(context, argc > 1 ? argv[1] : "float4.cl");
  const cl::CommandQueue queue(context, device);

  std::array<cl_uchar, 16> bytes = {255, 128, 0, 51};
  const cl::Buffer seen(context, CL_MEM_WRITE_ONLY, sizeof(cl_float4));
  const auto print = [&](const char* label, const cl::ImageFormat& format, const char* kernel,
                         auto pixel) {
    const cl::Image2D image(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, format, 1, 1, 0,
                            bytes.data());
    queue.enqueueNDRangeKernel(host::kernel(program, kernel, image, seen), cl::NullRange,
                               cl::NDRange(1));
    queue.enqueueReadBuffer(seen, CL_TRUE, 0, sizeof pixel, &pixel);
    std::cout << label << ": " << pixel.s[0] << ' ' << pixel.s[1] << ' ' << pixel.s[2] << ' '
              << pixel.s[3] << '\n';
  };
  print("RGBA UNORM_INT8", {CL_RGBA, CL_UNORM_INT8}, "read_one", cl_float4{});
  print("BGRA UNORM_INT8", {CL_BGRA, CL_UNORM_INT8}, "read_one", cl_float4{});
  print("RGBA UNSIGNED_INT8", {CL_RGBA, CL_UNSIGNED_INT8}, "read_integers", cl_uint4{});
  return 0;
} catch (...) {
  return host::report_error();
}
