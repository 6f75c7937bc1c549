#pragma once

// Runs the real program, as a user's shell would.

#include "platform/io.hpp"
#include "scratch_folder.hpp"

#include <nlohmann/json.hpp>

#include <sys/types.h>

namespace texel::test {

struct Outcome {
  int status = 0; ///< 128 plus the signal, if one ended it.
  std::string out;
  std::string err;

  std::vector<nlohmann::json> json_lines() const;
};
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

/// A line of `sh`, with the built `texel` first on the PATH.
class Process {
public:
  explicit Process(const std::string& line);

  /// The program's own, if the line starts with `exec`.
  pid_t id() const { return id_; }
  Outcome wait();

private:
  std::shared_ptr<const int> out_ = temporary_file();
  std::shared_ptr<const int> err_ = temporary_file();
  pid_t id_ = 0;
};

inline Outcome shell(const std::string& line) { return Process(line).wait(); }

/// Matches an outcome with this status whose messages hold all of the parts.
template <typename... Parts> auto exits(int status, const Parts&... parts) {
  return testing::AllOf(testing::Field("status", &Outcome::status, status),
                        testing::Field("err", &Outcome::err, testing::HasSubstr(parts))...);
}

inline auto succeeds() { return exits(0); }

} // namespace texel::test
