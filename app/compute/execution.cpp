#include "compute/execution.hpp"

#include <algorithm>
#include <thread>

namespace texel {
namespace {

template <typename... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};

using Triple = std::array<std::size_t, 3>;
constexpr Triple no_offset{};
constexpr std::size_t most_polled_bytes = 1 << 20;
constexpr std::chrono::microseconds longest_poll{150};

/// A staged transfer moves in chunks, so that the host copies one while the link carries another.
std::vector<Rect> chunks_of(Shape shape) {
  // Each costs a command, which takes as long as a few hundred kilobytes do.
  constexpr std::size_t least_chunk_bytes = 1 << 20;
  constexpr std::size_t most_chunks = 8;
  const auto count =
      static_cast<int>(std::clamp<std::size_t>(shape.bytes() / least_chunk_bytes, 1, most_chunks));
  const auto [width, height] = shape.size;
  const int rows = (height + count - 1) / count;
  std::vector<Rect> chunks;
  for (int y = 0; y < height; y += rows) {
    chunks.push_back({0, y, width, std::min(rows, height - y)});
  }
  return chunks;
}

bool has_gaps(View view) { return spanned_bytes(view) != view.shape.bytes(); }

/// In pixels for an image object, and in bytes for a buffer.
Triple region_of(View view, bool is_image_object) {
  return {is_image_object ? view.shape.size.width : view.shape.row_bytes(),
          static_cast<std::size_t>(view.shape.size.height), 1};
}

} // namespace

Execution::Execution(Runner& runner, const Loaded& loaded, const RunData& data)
    : runner_(runner), loaded_(loaded), submission_(loaded.submission), data_(data),
      result_(std::get_if<MutableView>(&data.output)) {
  ++runner_.executions_;
}

Execution::~Execution() {
  --runner_.executions_;
  for (std::size_t i = finished_events_; i < events_.size(); ++i) {
    clWaitForEvents(1, &events_[i]());
  }
}

void Execution::run(MemoryPool::Company company, bool& is_repeatable) {
  bind_memory(company);
  for (const auto& [surface, input] : std::views::zip(submission_.inputs, data_.inputs)) {
    if (const auto* view = std::get_if<View>(&input); view && !surfaces_[surface.index].borrowed) {
      upload(surface, *view);
    }
  }
  if (result_ != nullptr && !surfaces_[submission_.output->index].borrowed) {
    staged_result_ = staging_for(*result_);
  }
  {
    const std::lock_guard lock(runner_.enqueueing_);
    for (std::size_t i = 0; i < submission_.launches.size(); ++i) {
      launch(submission_.launches[i], loaded_.kernels[i], is_repeatable);
    }
    if (result_ != nullptr) {
      is_repeatable = is_repeatable && !is_in_place();
      download(*submission_.output, *result_);
    }
  }
  poll();
  if (staged_result_) {
    const std::vector<Rect> chunks = chunks_of(result_->shape);
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      wait_for_all_but(chunks.size() - 1 - i);
      runner_.copier_.copy(staged_result_->region(chunks[i]), result_->region(chunks[i]));
    }
  } else {
    wait_for_all_but(0);
  }
  report();
}

/// Waking a sleeping thread takes longer than filtering a small image. But where other threads have
/// work for the device, they have better use for the core.
void Execution::poll() const {
  last_queue_->flush();
  if (submission_.surfaces.front().bytes() + submission_.surfaces.back().bytes() <=
      most_polled_bytes) {
    const auto deadline = std::chrono::steady_clock::now() + longest_poll;
    while (runner_.executions_ == 1 &&
           events_.back().getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
  }
}

void Execution::wait_for_all_but(std::size_t latest) {
  const std::size_t end = events_.size() - latest;
  // A cl::Event is only its handle, as opencl.hpp itself assumes.
  const cl_int status = clWaitForEvents(end - finished_events_, &events_[finished_events_]());
  if (status != CL_SUCCESS) {
    for (const cl::Event& event : events_) { // The first that failed has the cause.
      if (const cl_int cause = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(); cause < 0) {
        throw cl::Error(cause, "a command");
      }
    }
    throw cl::Error(status, "clWaitForEvents");
  }
  finished_events_ = end;
}

bool Execution::is_in_place() const {
  return result_ != nullptr && std::ranges::any_of(data_.inputs, [this](const RunInput& input) {
           const auto* view = std::get_if<View>(&input);
           return view != nullptr && overlap(*view, *result_);
         });
}

/// The memory is null if the view has to be copied.
Execution::Bound Execution::borrow(SurfaceId surface, View view) {
  const Usage usage = loaded_.usages[surface.index];
  const auto bytes = bytes_to_borrow(view, submission_[surface].storage, usage, runner_.device_);
  auto loan =
      bytes ? borrow_memory(runner_.context_, view.data, *bytes, usage.is_written) : nullptr;
  return loan ? Bound{*loans_.emplace_back(std::move(loan)), view.stride, true} : Bound{};
}

/// The memory is null unless the caller has some that the kernels can use.
Execution::Bound Execution::given(SurfaceId surface) {
  if (submission_.output && submission_.output->index == surface.index) {
    return result_ != nullptr ? borrow(surface, *result_)
                              : Bound{std::get<cl::Memory>(data_.output)};
  }
  const auto found = std::ranges::find(submission_.inputs, surface.index, &SurfaceId::index);
  if (found == submission_.inputs.end()) {
    return {};
  }
  const RunInput& input = data_.inputs.at(found - submission_.inputs.begin());
  if (const auto* view = std::get_if<View>(&input)) {
    return is_in_place() ? Bound{} : borrow(surface, *view);
  }
  return {std::get<cl::Memory>(input)};
}

void Execution::bind_memory(MemoryPool::Company company) {
  std::list<Block> wanted;
  surfaces_.reserve(submission_.surfaces.size());
  for (std::size_t i = 0; i < submission_.surfaces.size(); ++i) {
    Bound& bound = surfaces_.emplace_back(given({i}));
    if (!bound.borrowed) {
      bound.pitch = static_cast<cl_long>(submission_.surfaces[i].pitch());
    }
    if (bound.memory() == nullptr) {
      wanted.push_back(Block::of(submission_.surfaces[i]));
    }
  }
  if (data_.measurements == nullptr && submission_.measurements_bytes > 0) {
    wanted.push_back(Block::of(submission_.measurements_bytes));
  }
  // Both may wait for other submissions, so the one that other submissions wait for comes last.
  scratch_ = runner_.scratch(loaded_.scratch_bytes, company);
  auto block = lease_.emplace(runner_.pool_, std::move(wanted), company).blocks().begin();
  for (Bound& bound : surfaces_) {
    if (bound.memory() == nullptr) {
      bound.memory = (block++)->memory;
    }
  }
  if (data_.measurements != nullptr) {
    measurements_ = *data_.measurements;
  } else if (submission_.measurements_bytes > 0) {
    measurements_ = block->memory;
  }
}

/// Nothing if the driver is to transfer the view itself.
std::optional<MutableView> Execution::staging_for(View view) {
  if (runs_forward(view) && (runner_.device_.shares_host_memory ||
                             runner_.pinned_->holds(view.data, spanned_bytes(view)))) {
    return std::nullopt;
  }
  if (auto pinned = runner_.pinned_->take(view.shape.bytes(), PinnedPool::Use::staging)) {
    return staging_.emplace_back(Image::holding(view.shape, std::move(pinned))).view();
  }
  return runs_forward(view) ? std::nullopt
                            : std::optional(staging_.emplace_back(view.shape).view());
}

void Execution::upload(SurfaceId surface, View from) {
  const std::optional<MutableView> staging = staging_for(from);
  if (!staging) {
    write_rows(surface, 0, from);
    return;
  }
  for (const Rect chunk : chunks_of(from.shape)) {
    runner_.copier_.copy(from.region(chunk), staging->region(chunk));
    write_rows(surface, chunk.y, staging->region(chunk));
    runner_.upload_.flush();
  }
}

void Execution::write_rows(SurfaceId surface, int first, View from) {
  const bool is_image_object = submission_[surface].storage.kind == Storage::Kind::image;
  const Triple start{0, static_cast<std::size_t>(first), 0};
  const Triple region = region_of(from, is_image_object);
  cl_mem memory = surfaces_[surface.index].memory();
  const std::size_t pitch = submission_[surface].pitch();
  const Command command{Stage::upload, "upload", "upload", {}, from.shape.bytes()};
  enqueue(runner_.upload_, command, "an upload", [&](auto queue, auto... events) {
    if (is_image_object) {
      return clEnqueueWriteImage(queue, memory, CL_FALSE, start.data(), region.data(), from.stride,
                                 0, from.data, events...);
    }
    if (has_gaps(from) || pitch != from.shape.row_bytes()) {
      return clEnqueueWriteBufferRect(queue, memory, CL_FALSE, start.data(), no_offset.data(),
                                      region.data(), pitch, 0, from.stride, 0, from.data,
                                      events...);
    }
    return clEnqueueWriteBuffer(queue, memory, CL_FALSE, first * from.shape.row_bytes(),
                                from.shape.bytes(), from.data, events...);
  });
}

void Execution::download(SurfaceId surface, MutableView to) {
  if (surfaces_[surface.index].borrowed) {
    read_back(surfaces_[surface.index], to);
  } else if (staged_result_) {
    for (const Rect chunk : chunks_of(to.shape)) {
      read_rows(surface, chunk.y, staged_result_->region(chunk));
      runner_.download_.flush(); // Or a driver may report them all done at once.
    }
  } else {
    read_rows(surface, 0, to);
  }
}

void Execution::read_rows(SurfaceId surface, int first, MutableView to) {
  const bool is_image_object = submission_[surface].storage.kind == Storage::Kind::image;
  const Triple start{0, static_cast<std::size_t>(first), 0};
  const Triple region = region_of(to, is_image_object);
  cl_mem memory = surfaces_[surface.index].memory();
  const std::size_t pitch = submission_[surface].pitch();
  const Command command{Stage::download, "download", "download", {}, to.shape.bytes()};
  enqueue(runner_.download_, command, "a download", [&](auto queue, auto... events) {
    if (is_image_object) {
      return clEnqueueReadImage(queue, memory, CL_FALSE, start.data(), region.data(), to.stride, 0,
                                to.data, events...);
    }
    if (has_gaps(to) || pitch != to.shape.row_bytes()) {
      return clEnqueueReadBufferRect(queue, memory, CL_FALSE, start.data(), no_offset.data(),
                                     region.data(), pitch, 0, to.stride, 0, to.data, events...);
    }
    return clEnqueueReadBuffer(queue, memory, CL_FALSE, first * to.shape.row_bytes(),
                               to.shape.bytes(), to.data, events...);
  });
}

/// Tells a driver that keeps a copy of borrowed memory to write it back. Others copy nothing.
void Execution::read_back(const Bound& borrowed, MutableView to) {
  if (runner_.writes_in_place_ && data_.profile == nullptr) {
    return; // Even an empty command takes a third of a small image's time.
  }
  void* mapped = nullptr;
  const Command command{Stage::download, "download", "compute"};
  enqueue(runner_.compute_, command, "a download", [&](auto queue, auto... events) {
    if (has_gaps(to)) { // A map would also write back the gaps, which may be another thread's.
      return clEnqueueReadBufferRect(queue, borrowed.memory(), CL_FALSE, no_offset.data(),
                                     no_offset.data(), region_of(to, false).data(), to.stride, 0,
                                     to.stride, 0, to.data, events...);
    }
    cl_int status = CL_SUCCESS;
    mapped = clEnqueueMapBuffer(queue, borrowed.memory(), CL_FALSE, CL_MAP_READ, 0,
                                to.shape.bytes(), events..., &status);
    return status;
  });
  if (mapped != nullptr) {
    cl::Event unmapped;
    runner_.compute_.enqueueUnmapMemObject(borrowed.memory, mapped, nullptr, &unmapped);
    events_.push_back(std::move(unmapped));
  }
}

void Execution::launch(const Launch& launch, cl::Kernel kernel, bool& is_repeatable) {
  if (launch.starts_measuring && data_.measurements == nullptr) {
    enqueue(runner_.compute_,
            {Stage::kernel, "clear", "compute", launch.variant, submission_.measurements_bytes},
            "clEnqueueFillBuffer", [&](auto queue, auto... events) {
              const cl_uint zero = 0;
              return clEnqueueFillBuffer(queue, measurements_(), &zero, sizeof zero, 0,
                                         submission_.measurements_bytes, events...);
            });
  }
  cl_uint index = 0;
  bool leaves_a_mark =
      data_.measurements != nullptr && !submission_.output && launch.stage == Stage::kernel;
  const Overloaded set{
      [&](SurfaceId id) {
        leaves_a_mark = leaves_a_mark || (surfaces_[id.index].borrowed && is_in_place());
        kernel.setArg(index++, surfaces_[id.index].memory);
        kernel.setArg(index++, surfaces_[id.index].pitch);
        kernel.setArg(index++, cl_int2{{submission_[id].size.width, submission_[id].size.height}});
      },
      [&](const argument::Value& value) {
        kernel.setArg(index++, value.bytes.size(), value.bytes.data());
      },
      [&](const argument::Constants&) {
        kernel.setArg(index++, loaded_.constants[next_constants_++]);
      },
      [&](argument::LocalMemory local) { kernel.setArg(index++, cl::Local(local.bytes)); },
      [&](argument::Scratch) { kernel.setArg(index++, scratch_->memory); },
      [&](argument::Measurements) { kernel.setArg(index++, measurements_); }};
  for (const Argument& passed : launch.arguments) {
    std::visit(set, passed.value);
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
    is_repeatable = is_repeatable && !leaves_a_mark;
    if (slices.size() > 1) {
      runner_.compute_.flush(); // Or a driver may hand the GPU all the slices as one piece of work.
    }
  }
}

/// A submission is a chain: each command waits for the one before it.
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
