#include "platform/process.hpp"

#include "core/pocl_cache.hpp"
#include "platform/affinity.hpp"
#include "platform/cgroup.hpp"
#include "platform/output_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <future>
#include <malloc.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace texel {

int usable_cores() {
  const double cores = std::min<double>(allowed_cores().size(), std::ceil(cgroup_limits().cores));
  return std::max(static_cast<int>(cores), 1);
}

int first_usable_core() { return allowed_cores().at(0); }

// PoCL counts the machine's cores, whichever of them the process may use.
void limit_driver_threads(int threads) {
  setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(threads).c_str(), 0);
}

void leave_driver_threads_free() { setenv("POCL_AFFINITY", "0", 0); }

void complete_driver_binaries() {
  setenv("POCL_BINARY_SPECIALIZE_WG", "1-1-1-goffs0-smallgrid", 0);
}

void give_driver_a_cache() {
  std::error_code ignored;
  const std::filesystem::path usual = pocl_cache_folder();
  std::filesystem::create_directories(usual, ignored);
  if (access(usual.c_str(), W_OK) == 0) {
    return;
  }
  // The driver runs the code that it finds there, so nobody else may have made the folder.
  std::string folder = fmt::format("{}/texel-cache-{}", temporary_folder(), geteuid());
  mkdir(folder.c_str(), 0700);
  struct stat status{};
  const bool is_own = lstat(folder.c_str(), &status) == 0 && status.st_uid == geteuid() &&
                      status.st_mode == (S_IFDIR | 0700);
  if (is_own || mkdtemp(folder.append("-XXXXXX").data()) != nullptr) {
    setenv("POCL_CACHE_DIR", folder.c_str(), 1);
  }
}

bool is_one_of_several_launched() {
  const auto number = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? std::strtol(value, nullptr, 10) : 0;
  };
  return std::max({number("OMPI_COMM_WORLD_SIZE"), number("PMI_SIZE"), number("PMIX_RANK") + 1,
                   number("MV2_COMM_WORLD_SIZE"), number("SLURM_STEP_NUM_TASKS")}) > 1;
}

std::size_t usable_memory() {
  const auto bytes = static_cast<std::size_t>(std::min<double>(
      sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), cgroup_limits().memory_bytes));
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
  struct sigaction on_hangup{};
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
