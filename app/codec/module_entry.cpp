#include "codec/backend.hpp"

/// The one symbol that a module exports.
extern "C" [[gnu::visibility("default")]] const texel::Codec texel_module_codec{
    texel::open_in_module, texel::create_in_module};
