#pragma once

#include "batch/result.hpp"
#include "trace/graph.hpp"

namespace texel::trace {

/// The tasks of files that were converted with `Context::records_tasks`, from the first start.
///
/// A file's tasks form three chains: decoding, the device's commands with the host's time to
/// dispatch them, and output. A task also needs whatever the chain before its own last finished.
Graph graph_of(const std::vector<batch::FileResult>& files);

} // namespace texel::trace
