#pragma once

#include "report/html.hpp"
#include "trace/analysis.hpp"

namespace texel::learn {

/// A row for each lane, from 0 to `milliseconds`. Tasks of one name share a colour.
report::Html timeline(std::string_view title, const trace::Graph& graph, double milliseconds);

/// Each task below those that it needs, with the critical path picked out.
report::Html task_diagram(const trace::Graph& graph, std::span<const std::size_t> critical_path);

} // namespace texel::learn
