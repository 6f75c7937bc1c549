#pragma once

#include <texel/error.hpp>

#include <fmt/core.h>

#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>

namespace texel {

/// What a system call returned, unless that means failure. The Error says "cannot `action`".
template <typename Result> Result checked(Result result, std::string_view action) {
  if (result < 0) {
    throw Error(fmt::format("cannot {}: {}", action, std::generic_category().message(errno)));
  }
  return result;
}

/// The same for a call that is repeated for as long as it is interrupted.
template <typename Call> auto system_call(std::string_view action, Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) {
    result = call();
  }
  return checked(result, action);
}

/// Closes it with its last owner.
inline std::shared_ptr<const int> own_descriptor(int descriptor) {
  return {new int(descriptor), [](const int* owned) {
            ::close(*owned);
            delete owned;
          }};
}

/// A name for an open file, even one that has none.
inline std::string path_of_descriptor(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

} // namespace texel
