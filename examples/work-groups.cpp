// Paints the work-groups of a launch, and times a blur from local memory in the same groups.
//
//   c++ -std=c++17 work-groups.cpp -o work-groups -lOpenCL
//   ./work-groups [KERNELS.cl]
//
// Things to try:
// - Try groups of 64x1, 1x64 and 16x16.
// - Try a group that does not divide the picture, or one of 128x128, and read the errors.

#include "host.hpp"

int main(int argc, char** argv) try {
  const cl::Device device = host::find_device(false);
  const cl::Context context(device);
  const cl::Program program = host::build(context, argc > 1 ? argv[1] : "work-groups.cl");
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);

  const int side = 512;
  const cl::NDRange global(side, side);
  const cl::NDRange local(8, 4);

  std::vector<cl_uchar4> pixels(side * side);
  const std::size_t bytes = pixels.size() * sizeof(cl_uchar4);
  const cl::Buffer painted(context, CL_MEM_WRITE_ONLY, bytes);
  queue.enqueueNDRangeKernel(host::kernel(program, "paint_groups", painted), cl::NullRange, global,
                             local);
  queue.enqueueReadBuffer(painted, CL_TRUE, 0, bytes, pixels.data());
  host::save("groups.ppm", pixels, side);

  std::vector<float> grey(side * side, 100);
  const cl::Buffer source(context, grey.begin(), grey.end(), true);
  const cl::Buffer result(context, CL_MEM_WRITE_ONLY, grey.size() * sizeof(float));
  // Local memory has a size and no contents: the group's pixels, and a border of 3 all round.
  const cl::LocalSpaceArg tile = cl::Local((local[0] + 6) * (local[1] + 6) * sizeof(float));
  cl::Event event;
  queue.enqueueNDRangeKernel(host::kernel(program, "blur_local", source, result, tile),
                             cl::NullRange, global, local, nullptr, &event);
  std::cout << "blur_local took " << host::milliseconds(event) << " ms\n";
  return 0;
} catch (...) {
  return host::report_error();
}
