#pragma once

#include <exception>
#include <utility>

namespace texel {

/// Carries an exception around a C library that would leak if it were unwound.
class CallbackError {
public:
  /// Returns whether `action` succeeded.
  template <typename Action> bool attempt(Action action) noexcept {
    try {
      action();
      return true;
    } catch (...) {
      first_ = first_ ? first_ : std::current_exception();
      return false;
    }
  }

  void rethrow() {
    if (first_) {
      std::rethrow_exception(std::exchange(first_, nullptr));
    }
  }

private:
  std::exception_ptr first_;
};

} // namespace texel
