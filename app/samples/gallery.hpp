#pragma once

namespace texel::samples {

/// Rewrites docs/gallery.md and its pictures, in the repository that is the working directory.
void write_gallery();

} // namespace texel::samples
