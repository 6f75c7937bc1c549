#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include <texel/device.hpp>
#include <texel/error.hpp>

#include <mutex>

namespace texel {

/// The handle of a device from `list_devices`. Throws a NoDeviceError if it lacks what texel needs.
cl::Device handle_of(const Device& device);
bool is_pocl(const cl::Device& device);

/// Call this before building a program from source. It repairs the driver's cache.
void prepare_to_compile(const cl::Device& device);

/// Whether a process that this one was forked from started the drivers, whose threads are then
/// gone.
bool is_forked_from_drivers();
/// Throws a NoDeviceError if so, since any call of theirs could hang.
void check_not_forked();

bool is_out_of_memory(const cl::Error& error);
[[noreturn]] void throw_translated(const cl::Error& error);

/// Calls `work`, and turns an OpenCL failure into an Error.
template <typename Work> auto translating_errors(const Work& work) {
  try {
    return work();
  } catch (const cl::Error& error) {
    throw_translated(error);
  }
}

/// Holds a lock if the device's driver, against the specification, is not safe for threads.
std::unique_lock<std::recursive_mutex> take_turn(const Device& device);

/// As `translating_errors`, for work that other threads may be doing on the device too.
template <typename Work> auto using_driver(const Device& device, const Work& work) {
  check_not_forked();
  const auto turn = take_turn(device);
  return translating_errors(work);
}

} // namespace texel
