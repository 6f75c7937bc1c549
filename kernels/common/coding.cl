// What happens to a pixel between storage and a filter, and between the filter and storage.
// Filters work on the image's own scale, where WHITE is 255, 65535 or 1.

#define IN_UNITS(curve, value) (WHITE * curve((value) * (1.0f / WHITE)))
#define EACH_COLOUR(curve, c)                                                                      \
  make_colour(IN_UNITS(curve, c.x), IN_UNITS(curve, c.y), IN_UNITS(curve, c.z), c.w)

// Swaps red and blue if the image stores blue first, which also undoes itself.
INLINE colour red_first(colour c) { return BLUE_FIRST ? make_colour(c.z, c.y, c.x, c.w) : c; }

INLINE colour decoded(colour c) {
#if LINEAR
  c = EACH_COLOUR(to_light, c);
#endif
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
#if LINEAR
  c = EACH_COLOUR(from_light, c);
#endif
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
