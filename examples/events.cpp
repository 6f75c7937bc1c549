// Sends a picture through the device in bands, on three queues, and prints when each command ran.
//
//   c++ -std=c++17 events.cpp -o events -lOpenCL
//   ./events [KERNELS.cl]
//
// Things to try:
// - Use one queue for all three stages, or make the transfers blocking.
// - Make that one queue with CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE too, if the device allows it.
//   Only the wait lists then keep the order.

#include "host.hpp"

#include <array>

int main(int argc, char** argv) try {
  const cl::Device device = host::find_device(false);
  const cl::Context context(device);
  const cl::Program program = host::build(context, argc > 1 ? argv[1] : "events.cl");
  const cl_command_queue_properties properties = CL_QUEUE_PROFILING_ENABLE;
  const cl::CommandQueue upload(context, device, properties);
  const cl::CommandQueue compute(context, device, properties);
  const cl::CommandQueue download(context, device, properties);
  const cl_bool blocking = CL_FALSE;

  const int bands = 4;
  const int width = 1024;
  const int rows = 256;
  const std::size_t bytes = width * rows * sizeof(float);
  const std::vector<float> pixels(bands * width * rows, 100);
  std::vector<float> smeared(pixels.size());

  std::vector<cl::Buffer> buffers;
  std::vector<cl::Event> events;
  for (int band = 0; band < bands; ++band) {
    const cl::Buffer source = buffers.emplace_back(context, CL_MEM_READ_ONLY, bytes);
    const cl::Buffer result = buffers.emplace_back(context, CL_MEM_WRITE_ONLY, bytes);
    const cl::Kernel smear = host::kernel(program, "smear", source, result, 8);
    const int first = band * width * rows;
    std::vector<cl::Event> written(1), computed(1), read(1);
    upload.enqueueWriteBuffer(source, blocking, 0, bytes, &pixels[first], nullptr, &written[0]);
    upload.flush(); // Another queue is about to wait for this one.
    compute.enqueueNDRangeKernel(smear, cl::NullRange, cl::NDRange(width, rows), cl::NullRange,
                                 &written, &computed[0]);
    compute.flush();
    download.enqueueReadBuffer(result, blocking, 0, bytes, &smeared[first], &computed, &read[0]);
    events.insert(events.end(), {written[0], computed[0], read[0]});
  }
  cl::WaitForEvents(events); // Until now, `pixels` and `smeared` were not ours to touch.

  const cl_ulong zero = events[0].getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
  const std::array stages = {"upload", "kernel", "download"};
  for (std::size_t i = 0; i < events.size(); ++i) {
    std::cout << "band " << i / 3 + 1 << ' ' << stages[i % 3] << ": from "
              << (events[i].getProfilingInfo<CL_PROFILING_COMMAND_START>() - zero) / 1e6
              << " ms, for " << host::milliseconds(events[i]) << " ms\n";
  }
  std::cout << "the last pixel is " << smeared.back() << ", and should be 100\n";
  return 0;
} catch (...) {
  return host::report_error();
}
