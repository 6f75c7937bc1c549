#pragma once

#include <texel/image.hpp>

#include <string>
#include <vector>

namespace texel {

/// What an OpenCL device reports of itself.
struct Device {
  int index = 0; ///< Its place in `list_devices()`.
  std::string name;
  std::string vendor;
  std::string platform;
  std::string version;
  std::string driver;
  bool is_cpu = false;
  bool is_gpu = false;
  bool shares_host_memory = false;
  int compute_units = 1;
  std::size_t largest_work_group = 1;
  Size largest_work_group_sides{1, 1};
  std::size_t local_memory_bytes = 0;
  std::size_t global_memory_bytes = 0;
  std::size_t largest_allocation_bytes = 0;
  std::size_t timer_resolution_ns = 0;
  bool has_images = false;
  Size largest_image{};
  /// What texel needs and the device has not, such as "64-bit integers". An engine refuses it.
  std::string lacks{};
  bool has_avx2 = false; ///< It is a CPU whose kernels can use these instructions.
};

/// Every device with an OpenCL C 1.2 compiler, on every platform; empty if there is none.
std::vector<Device> list_devices();

/// The device that `selector` means: `auto`, `cpu`, `gpu`, an index or part of a name. Empty
/// stands for `TEXEL_DEVICE`, or else `auto`. Throws a NoDeviceError that says what to install.
Device find_device(const std::string& selector = {});

/// The 2D image formats that a device supports, such as "RGBA UNORM_INT8".
std::vector<std::string> image_formats(const Device& device);

} // namespace texel
