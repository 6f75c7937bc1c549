#include "trace/recorder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <span>

namespace texel::trace {
namespace {

using batch::Phase;
using batch::PhaseSpan;

constexpr const char* start_up = "start-up";

double host_milliseconds(std::chrono::steady_clock::time_point time) {
  return std::chrono::duration<double, std::milli>(time.time_since_epoch()).count();
}

/// Takes the device's clock to the host's. The host notes the time just before the device does, so
/// the command with the least delay between the two is the best anchor.
class DeviceClock {
public:
  explicit DeviceClock(const std::vector<batch::FileResult>& files) {
    for (const batch::FileResult& file : files) {
      for (const Command& command : std::views::join(std::array{
               std::span(file.decoding.profile.commands), std::span(file.profile.commands)})) {
        const double enqueued = host_milliseconds(command.enqueued_at);
        first_command_ = std::min(first_command_, enqueued);
        if (enqueued > (*this)(command.queued_ns)) {
          host_ms_ = enqueued;
          device_ns_ = command.queued_ns;
        }
      }
    }
  }

  double operator()(std::uint64_t device_ns) const {
    return host_ms_ + milliseconds_between(device_ns_, device_ns);
  }
  /// Until then, a call to the engine waits for the driver to load and to build programs.
  double first_command() const { return first_command_; }

private:
  double first_command_ = std::numeric_limits<double>::infinity();
  double host_ms_ = -std::numeric_limits<double>::infinity();
  std::uint64_t device_ns_ = 0;
};

/// A task, and when the host began it and can first have known it done. These order a file's
/// tasks, since the two clocks may drift apart over a long batch.
struct Link {
  Task task;
  double begun = 0;
  double done = 0;
};
using Links = std::vector<Link>;

class Recorder {
public:
  explicit Recorder(const std::vector<batch::FileResult>& files) : device_clock_(files) {}

  void add(const batch::FileResult& file) {
    const Links reads = host_links(file, Phase::decode);
    Links output = host_links(file, Phase::encode);
    const Links writing = host_links(file, Phase::write);
    output.insert(output.end(), writing.begin(), writing.end());

    Links decoding = command_links(file.decoding.profile);
    for (Link& link : decoding) {
      link.task.stage = link.task.stage == "kernel" ? "decode" : link.task.stage;
    }
    decoding.append_range(decoding.empty() ? reads
                                           : host_work(reads, decoding, file.decoding.profile));

    Links device = command_links(file.profile);
    Links waits = device;
    waits.append_range(reads);
    waits.append_range(output);
    Links calls = host_links(file, Phase::device);
    for (Link& call : calls) {
      call.task.stage = call.task.name = "dispatch";
    }
    device.append_range(host_work(calls, waits, file.profile));

    std::map<double, std::size_t> upstream;
    for (Links chain : {decoding, device, output}) {
      std::stable_sort(chain.begin(), chain.end(),
                       [](const Link& a, const Link& b) { return a.begun < b.begun; });
      upstream = add_chain(chain, upstream, file.input);
    }
  }

  Graph graph() && {
    count_start_up_once();
    double origin = std::numeric_limits<double>::infinity();
    for (const Task& task : graph_) {
      origin = std::min(origin, task.start);
    }
    for (Task& task : graph_) {
      task.start -= origin;
      task.end -= origin;
    }
    return std::move(graph_);
  }

private:
  Links host_links(const batch::FileResult& file, Phase phase) {
    Links links;
    const std::string name(name_of(phase));
    for (const PhaseSpan& span : file.times.spans(phase)) {
      const std::size_t thread =
          threads_.try_emplace(span.thread, threads_.size() + 1).first->second;
      const double start = host_milliseconds(span.start);
      const double end = host_milliseconds(span.end);
      links.push_back(
          {{name, name, fmt::format("thread {}", thread), false, start, end}, start, end});
    }
    return links;
  }

  Links command_links(const Profile& profile) const {
    Links links;
    std::uint64_t previous_end_ns = 0;
    for (const Command& command : profile.commands) {
      const bool is_transfer = command.stage == Stage::upload || command.stage == Stage::download;
      const std::uint64_t free_ns = std::max(command.queued_ns, previous_end_ns);
      const double begun = host_milliseconds(command.enqueued_at);
      links.push_back({{.name = command.label,
                        .stage = std::string(name_of(command.stage)),
                        .lane = command.queue + " queue",
                        .on_device = true,
                        .start = device_clock_(command.start_ns),
                        .end = device_clock_(command.end_ns),
                        .variant = is_transfer ? "" : to_string(command.variant),
                        .bytes = command.bytes,
                        .waited = std::max(0.0, milliseconds_between(free_ns, command.start_ns))},
                       begun,
                       begun + milliseconds_between(command.queued_ns, command.end_ns)});
      previous_end_ns = command.end_ns;
    }
    return links;
  }

  /// What is left of some calls without the times when they wait for something else.
  Links host_work(const Links& calls, Links waits, const Profile& profile) const {
    std::ranges::sort(waits, {}, &Link::begun);
    Links pieces;
    const auto add_piece = [&](Task task, double start, double end) {
      const auto build =
          std::ranges::lower_bound(profile.builds_awaited, start, {}, host_milliseconds);
      if (start < device_clock_.first_command() ||
          (build != profile.builds_awaited.end() && host_milliseconds(*build) <= end)) {
        task.stage = task.name = start_up;
      }
      if (start < end) {
        task.start = start;
        task.end = end;
        pieces.push_back({std::move(task), start, end});
      }
    };
    auto wait = waits.begin();
    double free_from = -std::numeric_limits<double>::infinity();
    for (const Link& call : calls) {
      for (; wait != waits.end() && wait->begun < call.done; ++wait) {
        add_piece(call.task, std::max(free_from, call.begun), wait->begun);
        free_from = std::max({free_from, wait->done, wait->task.end});
      }
      add_piece(call.task, std::max(free_from, call.begun), call.done);
    }
    return pieces;
  }

  /// Threads that wait for the driver or its compiler at the same time all wait for one task.
  void count_start_up_once() {
    std::vector<Task*> waits;
    for (Task& task : graph_) {
      if (task.stage == start_up) {
        waits.push_back(&task);
      }
    }
    std::ranges::sort(waits, {}, &Task::start);
    double counted_until = -std::numeric_limits<double>::infinity();
    for (Task* task : waits) {
      task->start = std::clamp(counted_until, task->start, task->end);
      counted_until = std::max(counted_until, task->end);
    }
  }

  /// `upstream` and the result give a chain's tasks by when they were done.
  std::map<double, std::size_t> add_chain(const Links& chain,
                                          const std::map<double, std::size_t>& upstream,
                                          const std::string& file) {
    std::map<double, std::size_t> by_time;
    auto needed = upstream.begin(); // Those before it are needed already.
    for (const Link& link : chain) {
      Task& task = graph_.emplace_back(link.task);
      task.file = file;
      if (!by_time.empty()) {
        task.needs.push_back(graph_.size() - 2);
      }
      if (const auto next = upstream.upper_bound(link.begun); next != needed) {
        task.needs.push_back(std::prev(next)->second);
        needed = next;
      }
      by_time[link.done] = graph_.size() - 1;
    }
    return by_time;
  }

  DeviceClock device_clock_;
  std::map<std::thread::id, std::size_t> threads_;
  Graph graph_;
};

} // namespace

Graph graph_of(const std::vector<batch::FileResult>& files) {
  Recorder recorder(files);
  for (const batch::FileResult& file : files) {
    recorder.add(file);
  }
  return std::move(recorder).graph();
}

} // namespace texel::trace
