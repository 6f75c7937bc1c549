// Whether a batch is worth a GPU.
#pragma once

#include "batch/job.hpp"

#include <texel/device.hpp>

#include <functional>
#include <span>

namespace texel::batch {

struct Workload {
  double taps = 0;  ///< Samples that a processor would weigh or compare.
  double bytes = 0; ///< Of the sources and the results.
  bool suits_strips = true;
};

/// Throws an Error if an operation does not suit the image.
Workload workload_of(const Recipe& recipe, Shape source);
/// From the headers of the largest few inputs, scaled by the bytes of all.
Workload estimate_workload(std::span<const Job> jobs, const Recipe& recipe, int files_at_once = 1);

struct DeviceChoice {
  Device device;
  std::string reason; ///< A sentence that names it.
};

/// The best device, unless that is a GPU and a CPU would finish before it had started and moved the
/// pixels. Asks for the workload only where there are both. Throws a NoDeviceError.
DeviceChoice choose_for_work(const std::vector<Device>& devices,
                             const std::function<Workload()>& workload);

/// The device that a selector names, or for `auto` the above, where `ranks` share the jobs.
DeviceChoice choose_for_jobs(const std::string& selector, std::span<const Job> jobs,
                             const Recipe& recipe, int ranks = 1, int files_at_once = 1);

} // namespace texel::batch
