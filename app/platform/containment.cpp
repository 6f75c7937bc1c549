#include "platform/containment.hpp"

#include <texel/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace texel {
namespace {

constexpr std::size_t longest_step = 1 << 16;

/// A sanitizer reports a crash by exiting, so only the ways of being told to stop are excepted.
bool was_told_to_stop(int status) {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
  return std::ranges::contains(std::array{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGKILL}, signal);
}

[[noreturn]] void end_as(int status) {
  if (WIFSIGNALED(status)) {
    std::signal(WTERMSIG(status), SIG_DFL);
    std::raise(WTERMSIG(status));
  }
  std::_Exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

} // namespace

std::shared_ptr<std::byte> fenced_memory(std::size_t bytes) {
  // A wrong pixel type reaches up to 16 times too far.
  const std::size_t fence = ((16 * bytes >> 20) + 1) << 20;
  const std::size_t whole = bytes + 2 * fence;
  void* mapping = mmap(nullptr, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::shared_ptr<void> owner(mapping, [whole](void* start) { munmap(start, whole); });
  if (mapping == MAP_FAILED ||
      mprotect(static_cast<std::byte*>(mapping) + fence, bytes, PROT_READ | PROT_WRITE) != 0) {
    throw Error(fmt::format("there is no memory for {} bytes", bytes));
  }
  return {owner, static_cast<std::byte*>(mapping) + fence};
}

Supervised::Supervised()
    : step_(static_cast<char*>(
          mmap(nullptr, longest_step, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
  std::signal(SIGCHLD, SIG_DFL); // If it were ignored, there would be no status to wait for.
  while (true) {
    const pid_t child = step_ == MAP_FAILED ? -1 : fork();
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGTERM);
      return;
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
      throw Error(fmt::format("cannot run a process for the kernels: {}", std::strerror(errno)));
    }
    const std::string step = step_;
    if (step.empty() || was_told_to_stop(status) ||
        std::ranges::contains(crashes_, step, &Crash::step)) {
      end_as(status);
    }
    crashes_.push_back({step, WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                                  : fmt::format("status {}", WEXITSTATUS(status))});
    step_[0] = '\0';
  }
}

void Supervised::within(const std::string& step, const std::function<void()>& work) const {
  step_[step.copy(step_, longest_step - 1)] = '\0';
  const std::unique_ptr<char, void (*)(char*)> leaving(step_, [](char* text) { text[0] = '\0'; });
  work();
}

} // namespace texel
