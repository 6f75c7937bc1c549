#include "trace/graph.hpp"

#include <nlohmann/json.hpp>

#include <cmath>
#include <map>

namespace texel::trace {
namespace {

using Json = nlohmann::ordered_json;

/// Whole nanoseconds, so that slices that touch do not overlap once a viewer has rounded them.
double microseconds(double milliseconds) { return std::round(milliseconds * 1e6) / 1e3; }

class TraceWriter {
public:
  void add_slice(const Task& task) {
    Json event = placed("X", task.name, task);
    event["cat"] = task.stage;
    event["ts"] = microseconds(task.start);
    event["dur"] = microseconds((microseconds(task.end) - microseconds(task.start)) / 1e3);
    event["args"]["file"] = task.file;
    if (task.on_device) {
      event["args"]["bytes"] = task.bytes;
      event["args"]["waited_ms"] = task.waited;
    }
    if (!task.variant.empty()) {
      event["args"]["variant"] = task.variant;
    }
    add(event);
  }

  /// Each end belongs to the slice around its time.
  void add_arrow(const Task& from, const Task& to) {
    ++arrows_;
    for (const Task* task : {&from, &to}) {
      Json event = placed(task == &from ? "s" : "f", "needs", *task);
      event["cat"] = "dependency";
      event["id"] = arrows_;
      event["bp"] = "e";
      event["ts"] = microseconds((task->start + task->end) / 2);
      add(event);
    }
  }

  std::string text() const {
    return "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n" + events_ + "\n]}\n";
  }

private:
  static Json event_on(const char* phase, const std::string& name, int process, int lane) {
    Json event;
    event["ph"] = phase;
    event["name"] = name;
    event["pid"] = process;
    event["tid"] = lane;
    return event;
  }

  /// Names a lane when it first appears. Lanes and processes share one range of numbers.
  Json placed(const char* phase, const std::string& name, const Task& task) {
    const int process = task.on_device ? 2 : 1;
    const auto [lane, is_new] = lanes_.try_emplace(task.lane, static_cast<int>(lanes_.size()) + 3);
    if (is_new) {
      const auto label = [&, id = lane->second](const char* what, const std::string& text) {
        Json event = event_on("M", what, process, id);
        event["args"]["name"] = text;
        add(event);
      };
      label("process_name", task.on_device ? "OpenCL device" : "host");
      label("thread_name", task.lane);
    }
    return event_on(phase, name, process, lane->second);
  }

  void add(const Json& event) {
    events_ += events_.empty() ? "" : ",\n";
    events_ += event.dump(-1, ' ', true, Json::error_handler_t::replace);
  }

  std::map<std::string, int> lanes_;
  std::string events_;
  int arrows_ = 0;
};

} // namespace

std::string to_chrome_trace(const Graph& graph) {
  TraceWriter writer;
  for (const Task& task : graph) {
    writer.add_slice(task);
    for (const std::size_t need : task.needs) {
      writer.add_arrow(graph[need], task);
    }
  }
  return writer.text();
}

} // namespace texel::trace
