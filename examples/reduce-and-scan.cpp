// Adds up the numbers from 1 to 65536 by trees, a launch for each level of groups.
//
//   c++ -std=c++17 reduce-and-scan.cpp -o reduce-and-scan -lOpenCL
//   ./reduce-and-scan [KERNELS.cl]
//
// Things to try:
// - Try another size of group. It must be a power of two.
// - Launch scan_blelloch on the same values, and print its sums.

#include "host.hpp"

#include <algorithm>
#include <numeric>

int main(int argc, char** argv) try {
  const cl::Device device = host::find_device(false);
  const cl::Context context(device);
  const cl::Program program = host::build(context, argc > 1 ? argv[1] : "reduce-and-scan.cl");
  const cl::CommandQueue queue(context, device, CL_QUEUE_PROFILING_ENABLE);

  const std::size_t largest_group = 32;
  std::vector<cl_uint> numbers(65536);
  std::iota(numbers.begin(), numbers.end(), 1);
  cl::Buffer values(context, numbers.begin(), numbers.end(), true);
  const cl::Buffer cost(context, CL_MEM_WRITE_ONLY, numbers.size() * sizeof(cl_uchar2));

  // Groups cannot wait for each other, but on this in-order queue each launch waits for the last.
  for (std::size_t count = numbers.size(); count > 1;) {
    const std::size_t group = std::min(count, largest_group);
    const cl::Buffer totals(context, CL_MEM_READ_WRITE, count / group * sizeof(cl_uint));
    const cl::LocalSpaceArg shared = cl::Local(group * sizeof(cl_uint));
    cl::Event event;
    queue.enqueueNDRangeKernel(host::kernel(program, "tree_sum", values, totals, shared, cost),
                               cl::NullRange, count, group, nullptr, &event);
    std::cout << count << " values took " << host::milliseconds(event) << " ms\n";
    values = totals;
    count /= group;
  }

  cl_uint sum = 0;
  queue.enqueueReadBuffer(values, CL_TRUE, 0, sizeof sum, &sum);
  std::cout << "the sum is " << sum << ", and should be "
            << std::accumulate(numbers.begin(), numbers.end(), 0U) << '\n';
  return 0;
} catch (...) {
  return host::report_error();
}
