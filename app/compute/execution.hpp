#pragma once

#include "compute/runner.hpp"

#include <functional>

namespace texel {

/// One run of a submission: its memory, its commands and their events.
class Execution {
public:
  Execution(Runner& runner, const Loaded& loaded, const RunData& data);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  /// Waits for every command, since after an error they may still be using the caller's memory.
  ~Execution();

  /// Sets `is_repeatable` to false once it may have changed its own input or the caller's
  /// measurements.
  void run(MemoryPool::Company company, bool& is_repeatable);

private:
  struct Bound {
    cl::Memory memory{};
    cl_long pitch = 0;
    bool borrowed = false; ///< It is the caller's own memory.
  };
  using Enqueue = std::function<cl_int(cl_command_queue, cl_uint, const cl_event*, cl_event*)>;

  Bound given(SurfaceId surface);
  Bound borrow(SurfaceId surface, View view);
  void bind_memory(MemoryPool::Company company);
  bool is_in_place() const;
  std::optional<MutableView> staging_for(View view);
  void upload(SurfaceId surface, View from);
  void write_rows(SurfaceId surface, int first, View from);
  void download(SurfaceId surface, MutableView to);
  void read_rows(SurfaceId surface, int first, MutableView to);
  void read_back(const Bound& borrowed, MutableView to);
  void launch(const Launch& launch, cl::Kernel kernel, bool& is_repeatable);
  void enqueue(const cl::CommandQueue& queue, Command command, const char* call,
               const Enqueue& how);
  void poll() const;
  void wait_for_all_but(std::size_t latest);
  void report() const;

  Runner& runner_;
  const Loaded& loaded_;
  const Submission& submission_;
  const RunData& data_;
  const MutableView* result_; ///< If the output goes to host memory.
  std::shared_ptr<const Block> scratch_;
  std::optional<MemoryPool::Lease> lease_;
  std::vector<std::shared_ptr<const cl::Buffer>> loans_;
  std::vector<Image> staging_;
  std::vector<Bound> surfaces_;
  cl::Memory measurements_;
  std::size_t next_constants_ = 0;
  std::optional<MutableView> staged_result_;
  std::vector<Command> commands_;
  std::vector<cl::Event> events_;
  std::size_t finished_events_ = 0;
  const cl::CommandQueue* last_queue_ = nullptr;
};

} // namespace texel
