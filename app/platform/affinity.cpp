#include "platform/affinity.hpp"

#ifdef __linux__
#include <array>
#include <sched.h>
#include <unistd.h>
#endif

namespace texel {

#ifdef __linux__

using CoreSets = std::array<cpu_set_t, 8>; // One holds 1024 cores.

std::vector<int> allowed_cores() {
  CoreSets sets{};
  sched_getaffinity(0, sizeof sets, sets.data());
  std::vector<int> cores;
  for (int core = 0; core < static_cast<int>(sets.size()) * CPU_SETSIZE; ++core) {
    if (CPU_ISSET_S(core, sizeof sets, sets.data())) {
      cores.push_back(core);
    }
  }
  return cores;
}

void stay_on_core(int core) {
  CoreSets sets{};
  CPU_SET_S(core, sizeof sets, sets.data());
  sched_setaffinity(0, sizeof sets, sets.data());
}

int process_number() { return getpid(); }

#else

std::vector<int> allowed_cores() { return {}; }
void stay_on_core(int /*core*/) {}
int process_number() { return 1; }

#endif

} // namespace texel
