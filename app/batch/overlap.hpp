#pragma once

#include <texel/engine.hpp>

namespace texel::batch {

/// Calls `transform`, which takes every row of `source` and gives every row of `result`, while
/// `read` runs ahead of it and `write` behind it on threads of their own. Throws what the first
/// of the three to fail threw.
void overlap_rows(Shape source, const RowReader& read, Shape result, const RowWriter& write,
                  const std::function<void(const RowReader&, const RowWriter&)>& transform);

/// The memory that `overlap_rows` holds.
std::size_t overlap_bytes(Shape source, Shape result);

} // namespace texel::batch
