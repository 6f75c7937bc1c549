// What the example programs share: finding a device, building kernels, pictures, and the names of
// OpenCL's errors. It needs nothing from texel. Copy it and change it as you like.

#pragma once

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS // A call that fails throws a cl::Error.
#include <CL/opencl.hpp>

#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

namespace host {

/// A platform is one vendor's driver. This takes a GPU if any has one, or else any other device.
inline cl::Device find_device(bool needs_images) {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl_device_type type : {unsigned{CL_DEVICE_TYPE_GPU}, CL_DEVICE_TYPE_ALL}) {
    for (const cl::Platform& platform : platforms) {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      for (const cl::Device& device : devices) {
        if ((device.getInfo<CL_DEVICE_TYPE>() & type) &&
            (!needs_images || device.getInfo<CL_DEVICE_IMAGE_SUPPORT>())) {
          return device;
        }
      }
    }
  }
  throw std::runtime_error(needs_images ? "no OpenCL device supports images"
                                        : "there is no OpenCL device");
}

/// The kernels are compiled now, for the context's device.
inline cl::Program build(const cl::Context& context, const std::string& path) {
  std::ifstream file(path);
  if (!file) {
    throw std::runtime_error("cannot read " + path);
  }
  cl::Program program(context, std::string(std::istreambuf_iterator(file), {}));
  program.build();
  return program;
}

/// One function of the program, with its arguments set by position.
template <typename... Arguments>
cl::Kernel kernel(const cl::Program& program, const char* name, const Arguments&... arguments) {
  cl::Kernel made(program, name);
  cl_uint index = 0;
  (made.setArg(index++, arguments), ...);
  return made;
}

/// How long a command ran. Its queue needs CL_QUEUE_PROFILING_ENABLE.
inline double milliseconds(const cl::Event& event) {
  event.wait();
  return (event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
          event.getProfilingInfo<CL_PROFILING_COMMAND_START>()) /
         1e6;
}

/// Red grows to the right and green downwards, and blue is a chequer.
inline std::vector<cl_uchar4> test_picture(int width, int height) {
  std::vector<cl_uchar4> pixels;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const cl_uchar blue = (x * 8 / width + y * 8 / height) % 2 * 255;
      pixels.push_back({{cl_uchar(x * 256 / width), cl_uchar(y * 256 / height), blue, 255}});
    }
  }
  return pixels;
}

/// Writes a PPM file, without alpha. `texel view` and most picture viewers open it.
inline void save(const std::string& path, const std::vector<cl_uchar4>& pixels, int width) {
  std::ofstream file(path, std::ios::binary);
  file << "P6 " << width << ' ' << pixels.size() / width << " 255\n";
  for (const cl_uchar4& pixel : pixels) {
    file.write(reinterpret_cast<const char*>(pixel.s), 3);
  }
  if (!file.flush()) {
    throw std::runtime_error("cannot write " + path);
  }
  std::cout << "wrote " << path << '\n';
}

inline std::string error_name(cl_int code) {
#define NAME(error)                                                                                \
  case error:                                                                                      \
    return #error
  switch (code) {
    // clang-format off
  NAME(CL_DEVICE_NOT_FOUND); NAME(CL_DEVICE_NOT_AVAILABLE); NAME(CL_COMPILER_NOT_AVAILABLE);
  NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE); NAME(CL_OUT_OF_RESOURCES); NAME(CL_OUT_OF_HOST_MEMORY);
  NAME(CL_PROFILING_INFO_NOT_AVAILABLE); NAME(CL_MEM_COPY_OVERLAP); NAME(CL_IMAGE_FORMAT_MISMATCH);
  NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED); NAME(CL_BUILD_PROGRAM_FAILURE); NAME(CL_MAP_FAILURE);
  NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET); NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  NAME(CL_COMPILE_PROGRAM_FAILURE); NAME(CL_LINKER_NOT_AVAILABLE); NAME(CL_LINK_PROGRAM_FAILURE);
  NAME(CL_DEVICE_PARTITION_FAILED); NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE); NAME(CL_INVALID_VALUE);
  NAME(CL_INVALID_DEVICE_TYPE); NAME(CL_INVALID_PLATFORM); NAME(CL_INVALID_DEVICE);
  NAME(CL_INVALID_CONTEXT); NAME(CL_INVALID_QUEUE_PROPERTIES); NAME(CL_INVALID_COMMAND_QUEUE);
  NAME(CL_INVALID_HOST_PTR); NAME(CL_INVALID_MEM_OBJECT); NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  NAME(CL_INVALID_IMAGE_SIZE); NAME(CL_INVALID_SAMPLER); NAME(CL_INVALID_BINARY);
  NAME(CL_INVALID_BUILD_OPTIONS); NAME(CL_INVALID_PROGRAM); NAME(CL_INVALID_PROGRAM_EXECUTABLE);
  NAME(CL_INVALID_KERNEL_NAME); NAME(CL_INVALID_KERNEL_DEFINITION); NAME(CL_INVALID_KERNEL);
  NAME(CL_INVALID_ARG_INDEX); NAME(CL_INVALID_ARG_VALUE); NAME(CL_INVALID_ARG_SIZE);
  NAME(CL_INVALID_KERNEL_ARGS); NAME(CL_INVALID_WORK_DIMENSION); NAME(CL_INVALID_WORK_GROUP_SIZE);
  NAME(CL_INVALID_WORK_ITEM_SIZE); NAME(CL_INVALID_GLOBAL_OFFSET); NAME(CL_INVALID_EVENT_WAIT_LIST);
  NAME(CL_INVALID_EVENT); NAME(CL_INVALID_OPERATION); NAME(CL_INVALID_GL_OBJECT);
  NAME(CL_INVALID_BUFFER_SIZE); NAME(CL_INVALID_MIP_LEVEL); NAME(CL_INVALID_GLOBAL_WORK_SIZE);
  NAME(CL_INVALID_PROPERTY); NAME(CL_INVALID_IMAGE_DESCRIPTOR); NAME(CL_INVALID_COMPILER_OPTIONS);
  NAME(CL_INVALID_LINKER_OPTIONS); NAME(CL_INVALID_DEVICE_PARTITION_COUNT);
  // clang-format on
  case -1001:
    return "CL_PLATFORM_NOT_FOUND_KHR"; // No driver is installed.
  default:
    return "error " + std::to_string(code);
  }
#undef NAME
}

/// "clSetKernelArg failed with CL_INVALID_ARG_SIZE"
inline std::string description_of(const cl::Error& error) {
  return error.what() + (" failed with " + error_name(error.err()));
}

/// For a `catch (...)` block: says what went wrong, and gives the exit status.
inline int report_error() {
  try {
    throw;
  } catch (const cl::BuildError& error) {
    std::cerr << description_of(error) << ":\n" << error.getBuildLog().at(0).second << '\n';
  } catch (const cl::Error& error) {
    std::cerr << description_of(error) << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
  }
  return 1;
}

} // namespace host
