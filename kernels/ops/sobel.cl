// The length of each colour's gradient. Alpha is left alone.
// Needs: STENCIL, at.
// Provides: filter.

INLINE colour minus(colour first, colour second) { return plus_scaled(first, second, -1.0f); }

INLINE lanes gradient_length(lanes x, lanes y) { return sqrt(x * x + y * y); }

INLINE colour filter(STENCIL) {
  // Both gradients are made of the two diagonals and twice their own axis.
  const colour falling = minus(at(1, 1), at(-1, -1));
  const colour rising = minus(at(1, -1), at(-1, 1));
  const colour x =
      plus_scaled(plus_scaled(falling, rising, 1.0f), minus(at(1, 0), at(-1, 0)), 2.0f);
  const colour y = plus_scaled(minus(falling, rising), minus(at(0, 1), at(0, -1)), 2.0f);
  return make_colour(gradient_length(x.red, y.red), gradient_length(x.green, y.green),
                     gradient_length(x.blue, y.blue), at(0, 0).alpha);
}
