#pragma once

// Running code that may crash, such as a user's kernel on a CPU.

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace texel {

/// Zeroed memory far from any other, so that a stray access crashes at once and spoils nothing.
std::shared_ptr<std::byte> fenced_memory(std::size_t bytes);

struct Crash {
  std::string step;  ///< As given to `Supervised::within`.
  std::string cause; ///< "Segmentation fault"
};

/// Carries on in a child process. If that dies within a step, the parent starts another from the
/// same point, which knows of the crash. Otherwise the parent ends as the child did.
class Supervised {
public:
  /// Returns only in a child. Make it before any thread is started.
  Supervised();

  /// The crashes of earlier children. A child that enters such a step again is the last.
  const std::vector<Crash>& crashes() const { return crashes_; }

  /// Calls `work`, whose crash is then blamed on `step`.
  void within(const std::string& step, const std::function<void()>& work) const;

private:
  char* step_; ///< Shared with the parent.
  std::vector<Crash> crashes_;
};

} // namespace texel
