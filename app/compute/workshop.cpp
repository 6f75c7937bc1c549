#include "compute/workshop.hpp"

#include "compute/driver_threads.hpp"
#include "core/text.hpp"
#include "plan/build_log.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <ranges>

namespace texel::workshop {

struct Program {
  cl::Program handle;
};

struct Memory {
  std::shared_ptr<std::byte> storage;
  cl::Memory handle;
  Size image{}; ///< 0x0 for a buffer.
};

struct Workshop::State {
  Device facts;
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;
};

namespace {

Parameter parameter_of(const cl::Kernel& kernel, cl_uint index) {
  using enum Parameter::Space;
  // Some drivers count the NUL at the end of a name twice.
  const auto text = [](const std::string& name) { return name.substr(0, name.find('\0')); };
  Parameter parameter{text(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index)),
                      text(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index))};
  if (parameter.type.starts_with("image")) {
    parameter.is_read_only =
        kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index) == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return parameter;
  }
  const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
  parameter.space = space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? global
                    : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? constant
                    : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? local
                                                              : value;
  parameter.type = stripped(replaced(parameter.type, "*", ""));
  parameter.is_read_only =
      (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
  return parameter;
}

cl::ImageFormat image_format_of(Format format, Reading reading) {
  constexpr std::array<std::array<cl_channel_type, 3>, 3> types = {
      {{CL_UNORM_INT8, CL_UNORM_INT16, CL_FLOAT},
       {CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32},
       {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32}}};
  return {static_cast<cl_channel_order>(format.channels == 1 ? CL_R : CL_RGBA),
          types.at(std::to_underlying(reading)).at(std::to_underlying(format.depth))};
}

cl::Sampler sampler_of(const cl::Context& context, Sampler wanted) {
  constexpr std::array<cl_addressing_mode, 4> modes = {
      CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_MIRRORED_REPEAT, CL_ADDRESS_REPEAT, CL_ADDRESS_CLAMP};
  const bool wraps = wanted.edge == Edge::mirror || wanted.edge == Edge::repeat;
  return cl::Sampler(context, wraps, modes.at(std::to_underlying(wanted.edge)),
                     wanted.interpolates ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
}

cl::array<cl::size_type, 3> region_of(const Memory& memory) {
  return {static_cast<cl::size_type>(memory.image.width),
          static_cast<cl::size_type>(memory.image.height), 1};
}

// Both block, so that no failure leaves a command that still uses the host's memory.
cl::Event send(const cl::CommandQueue& queue, const Memory& memory,
               std::span<const std::byte> bytes) {
  cl::Event event;
  if (memory.image == Size{}) {
    queue.enqueueWriteBuffer(cl::Buffer(memory.handle(), true), CL_TRUE, 0, bytes.size(),
                             bytes.data(), nullptr, &event);
  } else {
    queue.enqueueWriteImage(cl::Image2D(memory.handle(), true), CL_TRUE, {0, 0, 0},
                            region_of(memory), 0, 0, bytes.data(), nullptr, &event);
  }
  return event;
}

cl::Event fetch(const cl::CommandQueue& queue, const Memory& memory, std::span<std::byte> bytes) {
  cl::Event event;
  if (memory.image == Size{}) {
    queue.enqueueReadBuffer(cl::Buffer(memory.handle(), true), CL_TRUE, 0, bytes.size(),
                            bytes.data(), nullptr, &event);
  } else {
    queue.enqueueReadImage(cl::Image2D(memory.handle(), true), CL_TRUE, {0, 0, 0},
                           region_of(memory), 0, 0, bytes.data(), nullptr, &event);
  }
  return event;
}

cl::NDRange range_of(Size size, bool is_flat) {
  if (size == Size{}) {
    return cl::NullRange;
  }
  return is_flat ? cl::NDRange(size.pixels()) : cl::NDRange(size.width, size.height);
}

Command command_of(const cl::Event& event, Stage stage, std::size_t bytes) {
  return {.stage = stage,
          .bytes = bytes,
          .queued_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
          .submitted_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>(),
          .start_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
          .end_ns = event.getProfilingInfo<CL_PROFILING_COMMAND_END>()};
}

} // namespace

Workshop::Workshop(const Device& device) {
  translating_errors([&] {
    const cl::Device handle = handle_of(device);
    const cl::Context context(handle);
    spread_driver_threads(context, handle);
    state_ = std::make_shared<State>(device, handle, context,
                                     cl::CommandQueue(context, handle, CL_QUEUE_PROFILING_ENABLE));
  });
}

std::shared_ptr<const Program> Workshop::build(const std::string& text,
                                               const std::string& options) const {
  return translating_errors([&] {
    prepare_to_compile(state_->device);
    const char* extra = std::getenv("TEXEL_BUILD_OPTIONS");
    const std::string all =
        fmt::format("-w -cl-kernel-arg-info {} {}", options, extra ? extra : "");
    const cl::Program program(state_->context, text);
    cl_device_id device = state_->device();
    if (clBuildProgram(program(), 1, &device, all.c_str(), nullptr, nullptr) != CL_SUCCESS) {
      throw UsageError(
          readable_log(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(state_->device), text));
    }
    return std::make_shared<const Program>(program);
  });
}

std::vector<Signature> Workshop::kernels_of(const Program& program) const {
  return translating_errors([&] {
    std::vector<Signature> signatures;
    if (program.handle.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0) {
      return signatures;
    }
    const std::string names = program.handle.getInfo<CL_PROGRAM_KERNEL_NAMES>();
    for (const std::string_view name : split(names.c_str(), ';')) {
      Signature& signature = signatures.emplace_back(std::string(name));
      const cl::Kernel kernel(program.handle, signature.name.c_str());
      for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i) {
        signature.parameters.push_back(parameter_of(kernel, i));
      }
      const cl::Device& device = state_->device;
      const auto required = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
      signature.required_group = {static_cast<int>(required[0]), static_cast<int>(required[1])};
      signature.most_items = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
      signature.local_bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
    }
    return signatures;
  });
}

std::shared_ptr<const Memory> Workshop::buffer(std::size_t bytes,
                                               std::shared_ptr<std::byte> storage) const {
  if (bytes > state_->facts.largest_allocation_bytes) {
    throw UnsupportedError(fmt::format("the device cannot hold {} at once", format_bytes(bytes)));
  }
  return translating_errors([&] {
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (storage ? CL_MEM_USE_HOST_PTR : 0);
    const cl::Buffer made(state_->context, flags, bytes, storage.get());
    return std::make_shared<const Memory>(std::move(storage), made);
  });
}

std::shared_ptr<const Memory> Workshop::image(Shape shape, Reading reading) const {
  const Size largest = state_->facts.largest_image;
  if (shape.size.width > largest.width || shape.size.height > largest.height) {
    throw UnsupportedError(fmt::format("the device's largest image is {}", to_string(largest)));
  }
  return translating_errors([&] {
    try {
      const cl::Image2D made(state_->context, CL_MEM_READ_WRITE,
                             image_format_of(shape.format, reading), shape.size.width,
                             shape.size.height);
      return std::make_shared<const Memory>(nullptr, made, shape.size);
    } catch (const cl::Error& error) {
      if (error.err() == CL_IMAGE_FORMAT_NOT_SUPPORTED) {
        throw UnsupportedError("the device has no such image of " + to_string(shape.format));
      }
      throw;
    }
  });
}

void Workshop::write(const Memory& memory, std::span<const std::byte> bytes) const {
  translating_errors([&] { send(state_->queue, memory, bytes); });
}

std::function<void(Profile&)> Workshop::prepare(const Trip& trip) const {
  cl::Kernel kernel;
  std::vector<cl::Sampler> samplers;
  translating_errors([&] {
    kernel = cl::Kernel(trip.program->handle, trip.kernel.c_str());
    for (const auto& [index, value] : std::views::enumerate(trip.values)) {
      if (const auto* bytes = std::get_if<Bytes>(&value)) {
        kernel.setArg(index, bytes->size(), bytes->data());
      } else if (const auto* local = std::get_if<LocalBytes>(&value)) {
        kernel.setArg(index, cl::Local(local->count));
      } else if (const auto* sampler = std::get_if<Sampler>(&value)) {
        kernel.setArg(index, samplers.emplace_back(sampler_of(state_->context, *sampler)));
      } else {
        kernel.setArg(index, std::get<std::shared_ptr<const Memory>>(value)->handle);
      }
    }
  });
  // A kernel does not keep its arguments alive, so the function holds them.
  return [state = state_, trip, kernel, samplers](Profile& profile) {
    translating_errors([&] {
      const cl::Event upload = send(state->queue, *trip.source, trip.upload);
      cl::Event launch;
      state->queue.enqueueNDRangeKernel(kernel, cl::NullRange, range_of(trip.range, trip.is_flat),
                                        range_of(trip.group, trip.is_flat), nullptr, &launch);
      const cl::Event download = fetch(state->queue, *trip.result, trip.download);
      cl::WaitForEvents({upload, launch, download});
      profile.commands.insert(
          profile.commands.end(),
          {command_of(upload, Stage::upload, trip.upload.size()),
           command_of(launch, Stage::kernel, trip.upload.size() + trip.download.size()),
           command_of(download, Stage::download, trip.download.size())});
    });
  };
}

} // namespace texel::workshop
