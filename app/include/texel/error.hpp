#pragma once

#include <stdexcept>

namespace texel {

/// Base of everything texel throws. The message names the cause.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A value is wrong whatever the image: `--blur -1`, an unknown filter.
class UsageError : public Error {
public:
  using Error::Error;
};

/// There is no OpenCL device, or none that matches the one asked for.
class NoDeviceError : public Error {
public:
  using Error::Error;
};

/// The variant asked for cannot run this operation on this device.
class UnsupportedError : public Error {
public:
  using Error::Error;
};

} // namespace texel
