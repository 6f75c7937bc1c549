#pragma once

#include "compute/opencl.hpp"
#include "learn/lesson.hpp"
#include "learn/pixels.hpp"

#include <texel/profile.hpp>

namespace texel::learn {

/// The OpenCL objects and calls that every lesson shares. Images are 8-bit RGBA.
class Lab {
public:
  explicit Lab(const Setup& setup);

  // A kernel is one function of the program, with its arguments set by position.
  template <typename... Arguments>
  cl::Kernel kernel(const char* name, const Arguments&... arguments) const {
    cl::Kernel made = find_kernel(name, sizeof...(arguments));
    cl_uint index = 0;
    (made.setArg(index++, arguments), ...);
    return made;
  }
  cl::Event launch(const cl::Kernel& kernel, const cl::NDRange& global,
                   const cl::NDRange& local = cl::NullRange) const;

  // A buffer that starts as a copy of the host's values.
  template <typename Value> cl::Buffer buffer_of(std::vector<Value> values) const {
    return cl::Buffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(Value), values.data());
  }
  // The same, of zeros.
  template <typename Value> cl::Buffer zeros(std::size_t count) const {
    return buffer_of(std::vector<Value>(count));
  }
  // CL_TRUE makes the read block, so the values are there when it returns.
  template <typename Value> std::vector<Value> read(const cl::Buffer& buffer) const {
    std::vector<Value> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(Value));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(Value), values.data());
    return values;
  }

  cl::Image2D image_of(const Image& pixels, cl_channel_type type = CL_UNORM_INT8) const;
  Image read_image(const cl::Image2D& image) const;
  // Runs a kernel(source, result, ...) with a work-item for each pixel of a new, black image.
  template <typename... Rest>
  Image paint(Size size, const char* name, const cl::Image2D& source, const Rest&... rest) const {
    const cl::Image2D result = image_of(black_image(size));
    launch(kernel(name, source, result, rest...), cl::NDRange(size.width, size.height));
    return read_image(result);
  }

  /// The most work-items that this kernel can have in a group.
  std::size_t largest_group(const cl::Kernel& kernel) const;

  Device facts;
  int side;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
  cl::Program program;

private:
  cl::Kernel find_kernel(const char* name, std::size_t arguments) const;
};

/// Waits for the event, and reads its four timestamps.
Command timestamps_of(const cl::Event& event, Stage stage = Stage::kernel);

} // namespace texel::learn
