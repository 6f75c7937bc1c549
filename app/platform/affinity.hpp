// The library's only calls to the operating system. They do nothing except on Linux.
#pragma once

#include <vector>

namespace texel {

/// The numbers of the cores that this thread may run on; none if that is unknown.
std::vector<int> allowed_cores();

/// Keeps this thread on one core.
void stay_on_core(int core);

/// Tells a process from one that was forked from it. It is never 0.
int process_number();

} // namespace texel
