#include "learn/lab.hpp"

#include "core/text.hpp"
#include "plan/build_log.hpp"
#include "plan/program.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace texel::learn {
namespace {

/// Makes compile errors name the student's file.
std::string with_file_name(const Setup& setup) {
  const std::string_view text = without_byte_order_mark(setup.kernel_text);
  return ProgramText().add_users(setup.kernel_name, text).text();
}

} // namespace

// A context owns memory and programs. A queue carries commands to one device, and this one keeps
// their order. The program is compiled now, at run time, for that device.
Lab::Lab(const Setup& setup) : facts(setup.device), side(setup.side), device(handle_of(facts)) {
  context = cl::Context(device);
  queue = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE);
  prepare_to_compile(device);
  program = cl::Program(context, with_file_name(setup));
  if (clBuildProgram(program(), 1, &device(), "", nullptr, nullptr) != CL_SUCCESS) {
    const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);
    throw Error(fmt::format("{} does not compile:\n{}", setup.kernel_name,
                            readable_log(log, with_file_name(setup))));
  }
}

// Asks for one work-item per point of `global`, and returns without waiting for them. With no
// `local`, the driver chooses the size of the work-groups.
cl::Event Lab::launch(const cl::Kernel& kernel, const cl::NDRange& global,
                      const cl::NDRange& local) const {
  cl::Event event;
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr, &event);
  return event;
}

// An image object of four bytes a pixel, which starts as a copy of the host's pixels.
cl::Image2D Lab::image_of(const Image& pixels, cl_channel_type type) const {
  const Size size = pixels.shape().size;
  return cl::Image2D(context, CL_MEM_COPY_HOST_PTR, cl::ImageFormat(CL_RGBA, type), size.width,
                     size.height, 0, const_cast<std::byte*>(pixels.view().data));
}

// Copies all of an image object back, after the commands before it have finished.
Image Lab::read_image(const cl::Image2D& image) const {
  const std::size_t width = image.getImageInfo<CL_IMAGE_WIDTH>();
  const std::size_t height = image.getImageInfo<CL_IMAGE_HEIGHT>();
  Image pixels({{static_cast<int>(width), static_cast<int>(height)}, rgba8});
  queue.enqueueReadImage(image, CL_TRUE, {0, 0, 0}, {width, height, 1}, 0, 0, pixels.view().data);
  return pixels;
}

std::size_t Lab::largest_group(const cl::Kernel& kernel) const {
  return kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
}

cl::Kernel Lab::find_kernel(const char* name, std::size_t arguments) const {
  const std::string names = program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
  if (std::ranges::count(split(names.c_str(), ';'), name) == 0) {
    throw Error(fmt::format("the lesson needs a kernel named {}, and the file has none", name));
  }
  cl::Kernel found(program, name);
  if (found.getInfo<CL_KERNEL_NUM_ARGS>() != arguments) {
    throw Error(fmt::format("the lesson gives the kernel {} {} arguments, but it takes {}", name,
                            arguments, found.getInfo<CL_KERNEL_NUM_ARGS>()));
  }
  return found;
}

// An event's times are in nanoseconds on the device's clock, and exist once it has finished.
Command timestamps_of(const cl::Event& event, Stage stage) {
  event.wait();
  return {.stage = stage,
          .queued_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
          .submitted_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>(),
          .start_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
          .end_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_END>()};
}

} // namespace texel::learn
