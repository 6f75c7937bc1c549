#pragma once

#include "compute/opencl.hpp"
#include "engine/support.hpp"

namespace texel::test {

/// While it lives, it watches the library's calls to OpenCL and imitates a driver's faults.
struct DriverSpy {
  DriverSpy();
  DriverSpy(const DriverSpy&) = delete;
  DriverSpy& operator=(const DriverSpy&) = delete;
  ~DriverSpy();

  /// With more in buffers on the device, launches fail, as where memory is allocated on first use.
  std::size_t room = SIZE_MAX;
  int failing_launch = -1; ///< Counted from 0.
  bool refuses_to_pin = false;
  std::size_t reserved_local_bytes = 0; ///< Added to each kernel's own.
  bool is_bare_embedded_profile = false;

  std::size_t most_device_bytes = 0;
  std::size_t most_pinned_bytes = 0;
  int launches = 0;
  int failed_launches = 0;
  int pinnings = 0;
  int maps = 0;
  bool saw_overlapping_buffers = false;
  std::vector<const void*> transferred; ///< The host's side of each read or write of a buffer.
};

/// The tests' device, with the transfers and the schedules of a GPU.
inline Device as_gpu(bool shares_host_memory, std::size_t memory_bytes = std::size_t{1} << 30) {
  Device device = engine().device();
  device.is_cpu = false;
  device.is_gpu = true;
  device.compute_units = 2; // Measuring takes memory for each.
  device.shares_host_memory = shares_host_memory;
  device.global_memory_bytes = memory_bytes;
  return device;
}

} // namespace texel::test
