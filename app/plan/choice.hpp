#pragma once

// Which variant runs a pass, and why one cannot.

#include "plan/submission.hpp"

namespace texel {

/// Whether the driver is known to build the strip schedule and get it right. Others can end the
/// process on its wide vectors.
bool runs_strips(const Device& device);
/// Whether `auto` takes them. It does not on a simulator that claims to be a GPU as well.
inline bool prefers_strips(const Device& device) { return runs_strips(device) && !device.is_gpu; }

/// Fills in what `asked` leaves automatic. Throws an UnsupportedError with the reason.
Variant choose_variant(const Pass& pass, const Variant& asked, const Device& device);
Layout choose_layout(const Variant& asked, const Device& device);
/// The request's variant, with the tuned layout if every pass is best in the same one.
Variant with_tuned_layout(std::span<const Pass> passes, const Constraints& request);
/// The pass's tuned variant if that suits the request and has its layout, or else as above.
Variant choose_variant(const Pass& pass, const Constraints& request);
/// The pixel schedule's work-group for kernels that no user chooses.
Size plain_work_group(const Device& device);

/// Whether a variant leaves the step's interpolation to the sampler, and not only its edges.
bool sampler_interpolates(const Step& step, const Variant& variant);

} // namespace texel
