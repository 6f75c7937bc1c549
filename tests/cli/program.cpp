#include "cli/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace texel::test {

std::vector<nlohmann::json> Outcome::json_lines() const {
  std::vector<nlohmann::json> lines;
  std::istringstream text(out);
  for (std::string line; std::getline(text, line);) {
    lines.push_back(nlohmann::json::parse(line));
  }
  return lines;
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit " << outcome.status << "\nstdout: " << outcome.out.substr(0, 2000)
                << "\nstderr: " << outcome.err;
}

Process::Process(const std::string& line) {
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, *out_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, *err_, STDERR_FILENO);
  std::array<std::string, 3> words = {"sh", "-c",
                                      "PATH=\"" TEXEL_PROGRAM_FOLDER ":$PATH\"\n" + line};
  const std::array<char*, 4> pointers = {words[0].data(), words[1].data(), words[2].data()};
  const int error = posix_spawn(&id_, "/bin/sh", &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category());
  }
}

Outcome Process::wait() {
  int status = 0;
  waitpid(id_, &status, 0);
  const auto text = [](int file) { return file_text("/proc/self/fd/" + std::to_string(file)); };
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), text(*out_),
          text(*err_)};
}

} // namespace texel::test
