#pragma once

#include "codec/backend.hpp"

namespace texel {

std::unique_ptr<Reader> open_pnm(const Source& source, FileFormat format);
std::unique_ptr<Writer> create_pnm(WriterSetup setup);

} // namespace texel
