// Between `count` vectors of interleaved samples and one vector per channel.

#define EVENS(first, second) ((lanes)((first).even, (second).even))
#define ODDS(first, second) ((lanes)((first).odd, (second).odd))

INLINE lanes zip_low(lanes a, lanes b) {
  return (lanes)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s4, b.s4, a.s5, b.s5, a.s6, b.s6,
                 a.s7, b.s7);
}

INLINE lanes zip_high(lanes a, lanes b) {
  return (lanes)(a.s8, b.s8, a.s9, b.s9, a.sa, b.sa, a.sb, b.sb, a.sc, b.sc, a.sd, b.sd, a.se, b.se,
                 a.sf, b.sf);
}

INLINE void deinterleave(lanes* v, int count) {
  const lanes a = v[0], b = v[1 % count], c = v[2 % count], d = v[3 % count];
  if (count == 2) {
    v[0] = EVENS(a, b);
    v[1] = ODDS(a, b);
  } else if (count == 3) {
    v[0] = (lanes)(a.s0369, a.scf, b.s258b, b.se, c.s147a, c.sd);
    v[1] = (lanes)(a.s147a, a.sd, b.s0369, b.scf, c.s258b, c.se);
    v[2] = (lanes)(a.s258b, a.se, b.s147a, b.sd, c.s0369, c.scf);
  } else if (count == 4) {
    v[0] = EVENS(EVENS(a, b), EVENS(c, d));
    v[1] = EVENS(ODDS(a, b), ODDS(c, d));
    v[2] = ODDS(EVENS(a, b), EVENS(c, d));
    v[3] = ODDS(ODDS(a, b), ODDS(c, d));
  }
}

INLINE void interleave(lanes* v, int count) {
  const lanes r = v[0], g = v[1 % count], b = v[2 % count], a = v[3 % count];
  if (count == 2) {
    v[0] = zip_low(r, g);
    v[1] = zip_high(r, g);
  } else if (count == 3) {
    v[0] = (lanes)(r.s0, g.s0, b.s0, r.s1, g.s1, b.s1, r.s2, g.s2, b.s2, r.s3, g.s3, b.s3, r.s4,
                   g.s4, b.s4, r.s5);
    v[1] = (lanes)(g.s5, b.s5, r.s6, g.s6, b.s6, r.s7, g.s7, b.s7, r.s8, g.s8, b.s8, r.s9, g.s9,
                   b.s9, r.sa, g.sa);
    v[2] = (lanes)(b.sa, r.sb, g.sb, b.sb, r.sc, g.sc, b.sc, r.sd, g.sd, b.sd, r.se, g.se, b.se,
                   r.sf, g.sf, b.sf);
  } else if (count == 4) {
    v[0] = zip_low(zip_low(r, b), zip_low(g, a));
    v[1] = zip_high(zip_low(r, b), zip_low(g, a));
    v[2] = zip_low(zip_high(r, b), zip_high(g, a));
    v[3] = zip_high(zip_high(r, b), zip_high(g, a));
  }
}
