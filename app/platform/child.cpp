#include "platform/child.hpp"

#include "platform/descriptor.hpp"
#include "platform/io.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>
#include <cstring>

namespace texel {
namespace {

// The first letter of what a child leaves behind.
constexpr char work_returned = '+';
constexpr char work_threw = '-';

[[noreturn]] void be_child(const std::function<std::string()>& work, int seconds, int report) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::signal(SIGALRM, SIG_DFL);
  alarm(seconds);
  std::string said;
  try {
    said = work_returned + work();
  } catch (const std::exception& error) {
    said = work_threw + std::string(error.what());
  }
  std::fflush(nullptr);
  std::_Exit(::write(report, said.data(), said.size()) == std::ssize(said) ? 0 : 1);
}

} // namespace

ChildOutcome run_in_child(const std::function<std::string()>& work, int seconds) {
  const std::shared_ptr<const int> report = temporary_file();
  std::fflush(nullptr);
  std::signal(SIGCHLD,
              SIG_DFL); // If our own parent ignores it, there would be nothing to wait for.
  const pid_t child = checked(fork(), "start a process");
  if (child == 0) {
    be_child(work, seconds, *report);
  }
  int status = 0;
  system_call("wait for a process", [&] { return waitpid(child, &status, 0); });
  if (WIFSIGNALED(status)) {
    return {{},
            WTERMSIG(status) == SIGALRM
                ? fmt::format("it did not finish in {} s", seconds)
                : fmt::format("it crashed ({})", strsignal(WTERMSIG(status)))};
  }
  const Source file = Source::open(path_of_descriptor(*report));
  const Bytes said = file.head(file.size());
  if (said.empty() || WEXITSTATUS(status) != 0) {
    return {{}, fmt::format("it crashed (exit status {})", WEXITSTATUS(status))};
  }
  const std::string text(said.begin() + 1, said.end());
  return said[0] == work_returned ? ChildOutcome{text, {}} : ChildOutcome{{}, text};
}

void keep_off_stdout() { dup2(STDERR_FILENO, STDOUT_FILENO); }

} // namespace texel
