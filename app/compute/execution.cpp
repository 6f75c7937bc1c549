#include "compute/execution.hpp"

#include <thread>

namespace texel {
namespace {

template <typename... Cases> struct Overloaded : Cases... { using Cases::operator()...; };
template <typename... Cases> Overloaded(Cases...) -> Overloaded<Cases...>;

constexpr std::array<std::size_t, 3> origin{};
constexpr std::size_t most_polled_bytes = 1 << 20;
constexpr std::chrono::microseconds longest_poll{150};

bool is_cpu_only(const Device& device) { return device.is_cpu && device.shares_host_memory; }

std::size_t spanned_bytes(View view) {
  return view.stride * (view.shape.size.height - 1) + view.shape.row_bytes();
}

/// In pixels for an image object, and in bytes for a buffer.
std::array<std::size_t, 3> region_of(const Surface& surface) {
  const bool is_image_object = surface.storage.kind == Storage::Kind::image;
  return {is_image_object ? surface.size.width : surface.pitch(),
          static_cast<std::size_t>(surface.size.height), 1};
}

} // namespace

Execution::Execution(Runner& runner, const LoadedJob& loaded, const JobData& data)
    : runner_(runner), loaded_(loaded), job_(loaded.job), data_(data) {}

Execution::~Execution() {
  for (const cl::Event& event : events_) {
    clWaitForEvents(1, &event());
  }
}

void Execution::run() {
  bind_surfaces();
  for (std::size_t i = 0; i < data_.inputs.size(); ++i) {
    if (const auto* view = std::get_if<View>(&data_.inputs[i]); view && !surfaces_[i].borrowed) {
      upload({i}, *view);
    }
  }
  const auto* result = std::get_if<MutableView>(&data_.output);
  if (result != nullptr && !surfaces_[job_.output->index].borrowed && needs_staging(*result)) {
    staged_result_ = staging_for(result->shape);
  }
  {
    const std::lock_guard lock(runner_.enqueueing_);
    for (std::size_t i = 0; i < job_.launches.size(); ++i) {
      launch(job_.launches[i], loaded_.kernels[i]);
    }
    if (result != nullptr) {
      download(*job_.output, staged_result_.value_or(*result));
    }
  }
  wait();
  if (staged_result_) {
    copy_pixels(*staged_result_, *result);
  }
  report();
  events_.clear();
}

void Execution::wait() const {
  // Waking a sleeping thread takes longer than filtering a small image.
  if (job_.surfaces.front().bytes() + job_.surfaces.back().bytes() <= most_polled_bytes) {
    last_queue_->flush();
    const auto deadline = std::chrono::steady_clock::now() + longest_poll;
    while (events_.back().getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
  }
  cl::Event::waitForEvents(events_);
}

Execution::Bound Execution::own(const Surface& surface) {
  blocks_.push_back(runner_.pool_.for_surface(surface));
  return {blocks_.back()->memory, static_cast<cl_long>(surface.pitch())};
}

std::optional<Execution::Bound> Execution::borrow(const Surface& surface, View view,
                                                  cl_mem_flags access) const {
  const std::size_t alignment = surface.storage.sample_size();
  if (needs_staging(view) || surface.storage.kind == Storage::Kind::image ||
      reinterpret_cast<std::uintptr_t>(view.data) % alignment != 0 ||
      view.stride % alignment != 0 ||
      spanned_bytes(view) > runner_.device_.largest_allocation_bytes) {
    return std::nullopt;
  }
  return Bound{cl::Buffer(runner_.context_, access | CL_MEM_USE_HOST_PTR, spanned_bytes(view),
                          const_cast<std::byte*>(view.data)),
               view.stride, true};
}

bool Execution::needs_staging(View view) const {
  return !is_cpu_only(runner_.device_) ||
         view.stride < static_cast<std::ptrdiff_t>(view.shape.row_bytes());
}

MutableView Execution::staging_for(Shape shape) {
  blocks_.push_back(runner_.pool_.staging(shape.bytes()));
  return {blocks_.back()->mapped, shape, static_cast<std::ptrdiff_t>(shape.row_bytes())};
}

void Execution::bind_surfaces() {
  const auto* result = std::get_if<MutableView>(&data_.output);
  for (std::size_t i = 0; i < job_.surfaces.size(); ++i) {
    const Surface& surface = job_.surfaces[i];
    const auto resident = [&surface](const cl::Memory& memory) {
      return Bound{memory, static_cast<cl_long>(surface.pitch())};
    };
    std::optional<Bound> bound;
    if (job_.output && job_.output->index == i) {
      bound = result != nullptr ? borrow(surface, *result, CL_MEM_READ_WRITE)
                                : resident(std::get<cl::Memory>(data_.output));
    } else if (i < data_.inputs.size()) {
      const auto* view = std::get_if<View>(&data_.inputs[i]);
      if (view == nullptr) {
        bound = resident(std::get<cl::Memory>(data_.inputs[i]));
      } else if (result == nullptr || !overlap(*view, *result)) {
        bound = borrow(surface, *view, CL_MEM_READ_ONLY);
      }
    }
    surfaces_.push_back(bound ? *bound : own(surface));
  }
  if (data_.findings != nullptr) {
    findings_ = *data_.findings;
  } else if (job_.findings_bytes > 0) {
    findings_ = blocks_.emplace_back(runner_.pool_.buffer(job_.findings_bytes))->memory;
  }
}

void Execution::upload(SurfaceId surface, View from) {
  if (needs_staging(from)) {
    const MutableView staging = staging_for(from.shape);
    copy_pixels(from, staging);
    from = staging;
  }
  const auto region = region_of(job_[surface]);
  cl_mem memory = surfaces_[surface.index].memory();
  const Command command{Stage::upload, "upload", "upload", {}, from.shape.bytes()};
  enqueue(runner_.upload_, command, "an upload", [&](auto queue, auto... events) {
    if (job_[surface].storage.kind == Storage::Kind::image) {
      return clEnqueueWriteImage(queue, memory, CL_FALSE, origin.data(), region.data(), from.stride,
                                 0, from.data, events...);
    }
    if (spanned_bytes(from) == from.shape.bytes()) {
      return clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, from.shape.bytes(), from.data,
                                  events...);
    }
    return clEnqueueWriteBufferRect(queue, memory, CL_FALSE, origin.data(), origin.data(),
                                    region.data(), 0, 0, from.stride, 0, from.data, events...);
  });
}

void Execution::download(SurfaceId surface, MutableView to) {
  const auto region = region_of(job_[surface]);
  const Bound& bound = surfaces_[surface.index];
  // Reading a borrowed buffer to its own address copies nothing, but tells a driver that keeps a
  // copy to write it back.
  if (bound.borrowed && runner_.works_in_place_ && data_.profile == nullptr) {
    return; // Even an empty command takes a third of a small image's time.
  }
  const Command command{Stage::download,
                        "download",
                        bound.borrowed ? "compute" : "download",
                        {},
                        bound.borrowed ? 0 : to.shape.bytes()};
  enqueue(bound.borrowed ? runner_.compute_ : runner_.download_, command, "a download",
          [&](auto queue, auto... events) {
            if (job_[surface].storage.kind == Storage::Kind::image) {
              return clEnqueueReadImage(queue, bound.memory(), CL_FALSE, origin.data(),
                                        region.data(), to.stride, 0, to.data, events...);
            }
            if (bound.borrowed || spanned_bytes(to) == to.shape.bytes()) {
              return clEnqueueReadBuffer(queue, bound.memory(), CL_FALSE, 0, spanned_bytes(to),
                                         to.data, events...);
            }
            return clEnqueueReadBufferRect(queue, bound.memory(), CL_FALSE, origin.data(),
                                           origin.data(), region.data(), 0, 0, to.stride, 0,
                                           to.data, events...);
          });
}

const cl::Buffer& Execution::scratch(std::size_t bytes) {
  if (bytes > runner_.scratch_bytes_) {
    const cl::Buffer larger(runner_.context_, CL_MEM_READ_WRITE, bytes);
    runner_.compute_.enqueueFillBuffer(larger, cl_uint{0}, 0, scratch_header_bytes);
    runner_.scratch_ = larger;
    runner_.scratch_bytes_ = bytes;
  }
  return runner_.scratch_;
}

void Execution::launch(const Launch& launch, cl::Kernel kernel) {
  if (launch.starts_measuring && data_.findings == nullptr) {
    enqueue(runner_.compute_,
            {Stage::kernel, "clear", "compute", launch.variant, job_.findings_bytes},
            "clEnqueueFillBuffer", [&](auto queue, auto... events) {
              const cl_uint zero = 0;
              return clEnqueueFillBuffer(queue, findings_(), &zero, sizeof zero, 0,
                                         job_.findings_bytes, events...);
            });
  }
  cl_uint index = 0;
  const Overloaded set{
      [&](SurfaceId id) {
        kernel.setArg(index++, surfaces_[id.index].memory);
        kernel.setArg(index++, surfaces_[id.index].pitch);
        kernel.setArg(index++, cl_int2{{job_[id].size.width, job_[id].size.height}});
      },
      [&](const argument::Value& value) {
        kernel.setArg(index++, value.bytes.size(), value.bytes.data());
      },
      [&](const argument::Constants&) {
        kernel.setArg(index++, loaded_.constants[next_constants_++]);
      },
      [&](argument::LocalMemory local) { kernel.setArg(index++, cl::Local(local.bytes)); },
      [&](argument::Scratch wanted) { kernel.setArg(index++, scratch(wanted.bytes)); },
      [&](argument::Findings) { kernel.setArg(index++, findings_); }};
  for (const Argument& given : launch.arguments) {
    std::visit(set, given);
  }
  const cl::NDRange group(launch.variant.work_group.width, launch.variant.work_group.height);
  const std::vector<Rect> slices = slices_of(launch);
  for (const Rect slice : slices) {
    const cl::NDRange offset(slice.x, slice.y);
    const cl::NDRange range(slice.width, slice.height);
    enqueue(runner_.compute_,
            {launch.stage, launch.label, "compute", launch.variant, launch.bytes / slices.size()},
            "clEnqueueNDRangeKernel", [&](auto queue, auto... events) {
              return clEnqueueNDRangeKernel(queue, kernel(), 2, offset, range, group, events...);
            });
    if (slices.size() > 1) {
      runner_.compute_.flush(); // Or a driver may hand the GPU all the slices as one piece of work.
    }
  }
}

/// A job is a chain: each command waits for the one before it.
void Execution::enqueue(const cl::CommandQueue& queue, Command command, const char* call,
                        const Enqueue& how) {
  const bool changes_queue = !events_.empty() && last_queue_ != &queue;
  if (changes_queue) {
    last_queue_->flush(); // Or a driver may never start what the other queue waits for.
  }
  command.enqueued_at = std::chrono::steady_clock::now();
  cl::Event event;
  const cl_int status =
      how(queue(), changes_queue ? 1 : 0, changes_queue ? &events_.back()() : nullptr, &event());
  if (status != CL_SUCCESS) {
    throw cl::Error(status, call);
  }
  events_.push_back(std::move(event));
  last_queue_ = &queue;
  if (data_.profile != nullptr) {
    commands_.push_back(std::move(command));
  }
}

void Execution::report() const {
  for (std::size_t i = 0; i < commands_.size(); ++i) {
    Command& command = data_.profile->commands.emplace_back(commands_[i]);
    command.queued_ns = events_[i].getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
    command.submitted_ns = events_[i].getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>();
    command.start_ns = events_[i].getProfilingInfo<CL_PROFILING_COMMAND_START>();
    command.end_ns = events_[i].getProfilingInfo<CL_PROFILING_COMMAND_END>();
    if (i > 0) {
      command.waits_for = {data_.profile->commands.size() - 2};
    }
  }
}

} // namespace texel
