// When a device may work in the caller's own memory.
#pragma once

#include "compute/opencl.hpp"
#include "plan/storage.hpp"

#include <memory>
#include <optional>

namespace texel {

/// Whether two views share any address, counting the gaps between rows.
bool overlap(View first, View second);
/// Whether each row starts after the one above has ended, as OpenCL needs.
bool runs_forward(View view);
/// From the first pixel to the last, in a view that runs forward.
std::size_t spanned_bytes(View view);

/// What a submission does with a surface.
struct Usage {
  bool is_written = false;
  bool only_in_strips = true; ///< The other schedules load four channels as one aligned vector.
};

/// The size of a buffer over the view, if the device and the kernels can use one without a copy.
std::optional<std::size_t> bytes_to_borrow(View view, Storage storage, Usage usage,
                                           const Device& device);

/// A buffer over host memory. OpenCL leaves overlapping ones undefined, so this is null if any
/// thread holds one that overlaps it, except that readers of the very same bytes share theirs.
std::shared_ptr<const cl::Buffer> borrow_memory(const cl::Context& context, const std::byte* start,
                                                std::size_t bytes, bool is_written);

/// Whether kernels are known to write straight to borrowed memory. OpenCL lets a driver keep a copy
/// whenever it likes, so no trial can show this.
bool writes_in_place(const cl::Device& device);

} // namespace texel
