#pragma once

#include <cstddef>
#include <cstdio>
#include <functional>

namespace texel {

/// The cores that this process may run on, within its container's quota.
int usable_cores();

/// The number of the first of them.
int first_usable_core();

/// Keeps a CPU driver that is not loaded yet to this many threads, unless the user has said.
void limit_driver_threads(int threads);

/// Lets such a driver's threads run on any core, unless the user has said.
void leave_driver_threads_free();
/// Has PoCL put into a program's binary what it would otherwise compile at a strip's first launch.
void complete_driver_binaries();

/// PoCL offers no device if it cannot write its cache. Then this gives it a temporary folder.
void give_driver_a_cache();

/// Whether the environment shows that an MPI launcher, of any make, started several processes.
bool is_one_of_several_launched();

/// The machine's memory, or less if a container or `ulimit` says so.
std::size_t usable_memory();

/// The width of the terminal behind a stream; 0 if it is not a terminal.
int terminal_columns(std::FILE* stream);

/// Makes the allocator keep freed images, so that each file does not fault its pages in anew.
void keep_freed_memory();

/// From now on Ctrl-C, SIGTERM and SIGHUP remove unfinished outputs, call `farewell` and exit with
/// 128 plus the signal, whatever the other threads are doing. Call it before starting any.
void exit_on_interrupt(std::function<void()> farewell);

} // namespace texel
