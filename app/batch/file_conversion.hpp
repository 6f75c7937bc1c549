#pragma once

#include "batch/context.hpp"
#include "batch/job.hpp"
#include "batch/result.hpp"

namespace texel::batch {

/// Makes a job's outputs, or in a dry run checks what its headers allow. Whatever goes wrong is in
/// the result, except for a NoDeviceError.
FileResult convert_file(const Job& job, const Context& context);

} // namespace texel::batch
