#pragma once

#include <texel/engine.hpp>

namespace texel::batch {

/// Calls `transform`, which takes every row of `source` and gives every row of each result, while
/// each writer runs behind it on a thread of its own, and `read` ahead of it if `reads_ahead`.
/// Throws what the first stage to fail threw.
void overlap_rows(
    Shape source, const RowReader& read, bool reads_ahead, std::span<const Shape> results,
    std::span<const RowWriter> writers,
    const std::function<void(const RowReader&, std::span<const RowWriter>)>& transform);

/// The memory that `overlap_rows` holds.
std::size_t overlap_bytes(Shape source, bool reads_ahead, std::span<const Shape> results);

} // namespace texel::batch
