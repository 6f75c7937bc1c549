#include "platform/named_temporary.hpp"

#include "platform/descriptor.hpp"
#include "platform/io.hpp"

#include <cstdlib>

namespace texel {

NamedTemporary::NamedTemporary()
    : path_(temporary_folder() + "/texel-XXXXXX"),
      descriptor_(checked(mkstemp(path_.data()), "make a file in " + temporary_folder())) {}

// Since it delegates, the destructor runs even if the write fails.
NamedTemporary::NamedTemporary(std::string_view text) : NamedTemporary() {
  Sink::to_descriptor(descriptor_)
      .write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

NamedTemporary::~NamedTemporary() {
  ::close(descriptor_);
  ::unlink(path_.c_str());
}

} // namespace texel
