// What happens to a pixel between storage and a filter, and between the filter and storage.
// Filters work on the image's own scale, where WHITE is 255, 65535 or 1.

INLINE lanes to_light(lanes value) {
  const lanes unit = value * (1.0f / WHITE);
  return WHITE * (unit > 0.04045f ? power((unit + 0.055f) * (1.0f / 1.055f), 2.4f)
                                  : unit * (1.0f / 12.92f));
}

INLINE lanes from_light(lanes value) {
  const lanes unit = value * (1.0f / WHITE);
  return WHITE * (unit > 0.0031308f ? 1.055f * power(unit, 1.0f / 2.4f) - 0.055f : unit * 12.92f);
}

// Swaps red and blue if the image stores blue first, which also undoes itself.
INLINE colour red_first(colour c) { return BLUE_FIRST ? make_colour(c.z, c.y, c.x, c.w) : c; }

INLINE colour decoded(colour c) {
  if (LINEAR) {
    c = make_colour(to_light(c.x), to_light(c.y), to_light(c.z), c.w);
  }
  if (WEIGHTED) {
    const lanes cover = c.w * (1.0f / WHITE);
    c = make_colour(c.x * cover, c.y * cover, c.z * cover, c.w);
  }
  return c;
}

// FINISH lists the per-pixel operations that were fused into this pass, in these terms. They see
// values from 0 to FINISH_WHITE, which is 1 unless none of them minds.
#define CLIP                                                                                       \
  c = make_colour(limited(c.x, 0.0f, FINISH_WHITE), limited(c.y, 0.0f, FINISH_WHITE),              \
                  limited(c.z, 0.0f, FINISH_WHITE), limited(c.w, 0.0f, FINISH_WHITE));
#define PER_PIXEL(apply, offset) c = apply(c, parameters + offset, table);
#define PER_SAMPLE(apply, offset)                                                                  \
  c = make_colour(apply(c.x, parameters + offset, table), apply(c.y, parameters + offset, table),  \
                  apply(c.z, parameters + offset, table), c.w);

// Gives the result's own scale.
INLINE colour encoded(colour c, PARAMETERS) {
  if (WEIGHTED) {
    const lanes gain = c.w > 1e-9f * WHITE ? WHITE / c.w : (lanes)0.0f;
    c = make_colour(c.x * gain, c.y * gain, c.z * gain, c.w);
  }
  if (LINEAR) {
    c = make_colour(from_light(c.x), from_light(c.y), from_light(c.z), c.w);
  }
  if (CHANNELS < 3) {
    c.y = c.z = c.x;
  }
  if (CHANNELS % 2 == 1) {
    c.w = WHITE;
  }
#ifdef FINISH
  c = red_first(scaled(c, FINISH_WHITE / WHITE));
  FINISH
  c = red_first(scaled(c, RESULT_WHITE / FINISH_WHITE));
#endif
  return c;
}
