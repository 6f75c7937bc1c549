#pragma once

#include "compute/runner.hpp"

#include <functional>

namespace texel {

/// One run of a job: its memory, its commands and their events.
class Execution {
public:
  Execution(Runner& runner, const LoadedJob& loaded, const JobData& data);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  /// Waits for every command, since after an error they may still be using the caller's memory.
  ~Execution();

  void run();

private:
  struct Bound {
    cl::Memory memory;
    cl_long pitch = 0;
    bool borrowed = false; ///< It is the caller's own memory.
  };
  using Enqueue = std::function<cl_int(cl_command_queue, cl_uint, const cl_event*, cl_event*)>;

  Bound own(const Surface& surface);
  std::optional<Bound> borrow(const Surface& surface, View view, cl_mem_flags access) const;
  bool needs_staging(View view) const;
  MutableView staging_for(Shape shape);
  void bind_surfaces();
  void upload(SurfaceId surface, View from);
  void download(SurfaceId surface, MutableView to);
  void launch(const Launch& launch, cl::Kernel kernel);
  const cl::Buffer& scratch(std::size_t bytes);
  void enqueue(const cl::CommandQueue& queue, Command command, const char* call,
               const Enqueue& how);
  void wait() const;
  void report() const;

  Runner& runner_;
  const LoadedJob& loaded_;
  const Job& job_;
  const JobData& data_;
  std::vector<std::shared_ptr<Block>> blocks_;
  std::vector<Bound> surfaces_;
  cl::Memory findings_;
  std::size_t next_constants_ = 0;
  std::optional<MutableView> staged_result_;
  std::vector<Command> commands_;
  std::vector<cl::Event> events_;
  const cl::CommandQueue* last_queue_ = nullptr;
};

} // namespace texel
