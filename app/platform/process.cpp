#include "platform/process.hpp"

#include "platform/affinity.hpp"
#include "platform/output_file.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <future>
#include <malloc.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <thread>
#include <unistd.h>

namespace texel {

int usable_cores() {
  int cores = static_cast<int>(allowed_cores().size());
  double quota = 0;
  double period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period) {
    cores = std::min(cores, static_cast<int>(std::ceil(quota / period)));
  }
  return std::max(cores, 1);
}

int first_usable_core() { return allowed_cores().at(0); }

// PoCL counts the machine's cores, whichever of them the process may use.
void limit_driver_threads(int threads) {
  setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(threads).c_str(), 0);
}

void leave_driver_threads_free() { setenv("POCL_AFFINITY", "0", 0); }

std::size_t usable_memory() {
  std::size_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  if (std::size_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    bytes = std::min(bytes, limit);
  }
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<std::size_t>(bytes, address_space.rlim_cur);
}

int terminal_columns(std::FILE* stream) {
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0) {
    return 0;
  }
  return size.ws_col > 0 ? size.ws_col : 80;
}

void keep_freed_memory() {
#ifdef __GLIBC__
  // Only the main arena can hold blocks of any size without mapping each afresh.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, 512 << 20);
  // The first stretch of the heap gets huge pages, which fault in 512 times less often.
  constexpr std::size_t huge_page = 2 << 20;
  constexpr std::size_t stretch = 64 * huge_page;
  void* start = std::aligned_alloc(huge_page, stretch);
  madvise(start, stretch, MADV_HUGEPAGE);
  std::free(start);
#endif
}

void exit_on_interrupt(std::function<void()> farewell) {
  sigset_t interrupts{};
  sigemptyset(&interrupts);
  sigaddset(&interrupts, SIGINT);
  sigaddset(&interrupts, SIGTERM);
  struct sigaction on_hangup {};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) { // As under nohup.
    sigaddset(&interrupts, SIGHUP);
  }
  // Signals are blocked rather than handled, since a driver's compiler installs its own handlers.
  sigset_t blocked = interrupts;
  sigaddset(&blocked, SIGXFSZ); // A file past `ulimit -f` then fails alone, as on a full disk.
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  std::thread([interrupts, farewell = std::move(farewell)] {
    int number = 0;
    sigwait(&interrupts, &number);
    abandon_outputs();
    const std::future<void> said = std::async(std::launch::async, farewell);
    said.wait_for(std::chrono::milliseconds(200)); // It may be stuck behind a full pipe.
    std::_Exit(128 + number);
  }).detach();
}

} // namespace texel
