#include "compute/programs.hpp"

#include "core/text.hpp"

#include <fmt/core.h>

#include <cstdlib>

namespace texel {

Programs::Programs(cl::Context context, cl::Device device)
    : context_(std::move(context)), device_(std::move(device)),
      options_("-cl-std=CL1.2 -w") { // Some drivers print warnings themselves.
  if (const char* extra = std::getenv("TEXEL_BUILD_OPTIONS")) {
    options_ += fmt::format(" {}", extra);
  }
}

cl::Kernel Programs::kernel_for(const Launch& launch, Profile* profile) {
  std::unique_lock finding(mutex_);
  Built& built = built_[launch.program];
  finding.unlock();

  const std::lock_guard building(built.building);
  if (built.kernel() == nullptr) {
    const auto start = std::chrono::steady_clock::now();
    built.kernel = build(launch);
    if (profile != nullptr) {
      const auto taken = std::chrono::steady_clock::now() - start;
      profile->build_ms += std::chrono::duration<double, std::milli>(taken).count();
    }
  }
  return built.kernel;
}

cl::Kernel Programs::build(const Launch& launch) const {
  const cl::Program program(context_, launch.program);
  if (clBuildProgram(program(), 1, &device_(), options_.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    const std::string log(trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
    if (launch.has_users_code) {
      throw UsageError(fmt::format("--kernel does not compile:\n{}", log));
    }
    throw Error(fmt::format("the OpenCL driver could not compile {} as {}:\n{}", launch.label,
                            to_string(launch.variant), log));
  }
  return {program, "run"};
}

} // namespace texel
