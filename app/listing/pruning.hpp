#pragma once

#include "listing/syntax.hpp"

namespace texel::listing {

/// Takes out of texel's own code what only makes it longer to read: the hints to inline each
/// function, other names for OpenCL's types, and the guards that its macros put in a user's code.
void remove_decoration(Program& program);

/// Puts what calls a user's function after that function, which then needs no prototype.
void remove_prototypes(Program& program);

/// Removes the functions, types and constants that no kernel needs.
void remove_unused_declarations(Program& program);

/// The names that `typedef` gives.
std::vector<std::string> defined_types(const Program& program);

} // namespace texel::listing
