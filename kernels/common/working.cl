// What happens to a pixel between storage and a filter, and between the filter and storage.
// Filters work on the image's own scale, where WHITE is 255, 65535 or 1.
// Needs: FINISH, FINISH_WHITE, from_light, to_light.
// Provides: IN_UNITS, EACH_COLOUR, red_first, to_working, CLIP, PER_PIXEL, PER_SAMPLE,
//   from_working.

#define IN_UNITS(curve, value) (WHITE * curve((value) * (1.0f / WHITE)))
#define EACH_COLOUR(curve, c)                                                                      \
  make_colour(IN_UNITS(curve, c.red), IN_UNITS(curve, c.green), IN_UNITS(curve, c.blue), c.alpha)

// Swaps red and blue if the image stores blue first, which also undoes itself.
INLINE colour red_first(colour c) {
  return BLUE_FIRST ? make_colour(c.blue, c.green, c.red, c.alpha) : c;
}

INLINE colour to_working(colour c) {
#if LINEAR
  c = EACH_COLOUR(to_light, c);
#endif
  if (WEIGHTED) {
    const lanes cover = c.alpha * (1.0f / WHITE);
    c = make_colour(c.red * cover, c.green * cover, c.blue * cover, c.alpha);
  }
  return c;
}

// FINISH lists the per-pixel operations that were fused into this pass, in these terms. They see
// values from 0 to FINISH_WHITE, which is 1 unless none of them minds.
#define CLIP                                                                                       \
  c = make_colour(limited(c.red, 0.0f, FINISH_WHITE), limited(c.green, 0.0f, FINISH_WHITE),        \
                  limited(c.blue, 0.0f, FINISH_WHITE), limited(c.alpha, 0.0f, FINISH_WHITE));
#define PER_PIXEL(apply, offset) c = apply(c, parameters + offset, measured);
#define PER_SAMPLE(apply, offset)                                                                  \
  c = make_colour(apply(c.red, parameters + offset, measured),                                     \
                  apply(c.green, parameters + offset, measured),                                   \
                  apply(c.blue, parameters + offset, measured), c.alpha);

// Gives the result's own scale.
INLINE colour from_working(colour c, PARAMETERS) {
  if (WEIGHTED) {
    const lanes gain = c.alpha > 1e-9f * WHITE ? WHITE / c.alpha : (lanes)0.0f;
    c = make_colour(c.red * gain, c.green * gain, c.blue * gain, c.alpha);
  }
#if LINEAR
  c = EACH_COLOUR(from_light, c);
#endif
  if (CHANNELS < 3) {
    c.green = c.blue = c.red;
  }
  if (CHANNELS % 2 == 1) {
    c.alpha = WHITE;
  }
#ifdef FINISH
  c = red_first(scaled(c, FINISH_WHITE / WHITE));
  FINISH
  c = red_first(scaled(c, RESULT_WHITE / FINISH_WHITE));
#endif
  return c;
}
