// The lessons' stand-alone programs as one, since each spends seconds on compiling opencl.hpp.
//
//   lesson_programs LESSON [KERNELS.cl]

#include "host.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace image_vs_buffer {
#include "image-vs-buffer.cpp"
}
namespace samplers {
#include "samplers.cpp"
}
namespace float4 {
#include "float4.cpp"
}
namespace offsets {
#include "offsets.cpp"
}
namespace scale_and_zoom {
#include "scale-and-zoom.cpp"
}
namespace work_groups {
#include "work-groups.cpp"
}
namespace events {
#include "events.cpp"
}
namespace reduce_and_scan {
#include "reduce-and-scan.cpp"
}

int main(int argc, char** argv) {
  const std::map<std::string, int (*)(int, char**)> programs = {
      {"image-vs-buffer", image_vs_buffer::main},
      {"samplers", samplers::main},
      {"float4", float4::main},
      {"offsets", offsets::main},
      {"scale-and-zoom", scale_and_zoom::main},
      {"work-groups", work_groups::main},
      {"events", events::main},
      {"reduce-and-scan", reduce_and_scan::main}};
  return argc > 1 ? programs.at(argv[1])(argc - 1, argv + 1) : 2;
}
