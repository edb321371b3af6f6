// The kernels of the scored scan. A slot has a box for each channel. After the last slot come the
// channels' fields, which so share the bodies' transform.

/// Adds each turned point to the eight lattice points round it. The shares are integers, so that
/// the order of adding does not show. Items: points. Layers: slots.
KERNEL spread_points(OUT(Uint) shares, Point box, int channels, IN(Group) groups,
                     IN(WeightedPoint) points, int count) {
  IN(Group) group = groups + LAYER;
  const float unit = 1.0f / (float)((Long)1 << point_bits);
  FOR_EACH_ITEM(i, count) {
    const WeightedPoint point = points[i];
    int low[3];
    float part[3];
    for (int a = 0; a < 3; ++a) {
      const float at =
          ((float)group->inverse[0][a] * point.x + (float)group->inverse[1][a] * point.y +
           (float)group->inverse[2][a] * point.z) *
          unit;
      low[a] = (int)ROUND(at - 0.5f);
      part[a] = at - (float)low[a];
    }
    const size_t start = (size_t)(LAYER * channels + point.channel) * volume(box);
    for (int corner = 0; corner < 8; ++corner) {
      float share = point.weight;
      for (int a = 0; a < 3; ++a) share *= (corner >> a & 1) != 0 ? part[a] : 1.0f - part[a];
      const int x = wrap(low[0] + (corner & 1), box.x);
      const int y = wrap(low[1] + (corner >> 1 & 1), box.y);
      const int z = wrap(low[2] + (corner >> 2), box.z);
      ATOMIC_ADD(shares + (start + (z * box.y + y) * box.x + x), (Uint)(int)ROUND(share));
    }
  }
}

/// Fills the first boxes with the shares, which it leaves 0, and the others with the fields,
/// mirrored. Items: rows. Layers: boxes.
KERNEL place_channels(OUT(float2) boxes, Point box, OUT(Uint) shares, int bodies,
                      IN(float) fields) {
  const size_t start = LAYER * volume(box);
  FOR_EACH_ROW(row, box.y * box.z) {
    const int from = negated(row / box.y, box.z) * box.y + negated(row % box.y, box.y);
    FOR_EACH_IN_ROW(x, box.x) {
      const size_t i = start + row * box.x + x;
      if (LAYER < bodies) {
        const Uint share = shares[i];
        if (share != 0) shares[i] = 0;
        boxes[i] = MAKE_COMPLEX((float)(int)share, 0.0f);
      } else {
        const size_t field = (LAYER - bodies) * volume(box);
        boxes[i] = MAKE_COMPLEX(fields[field + from * box.x + negated(x, box.x)], 0.0f);
      }
    }
  }
}

/// A product is the correlation of an even turn plus i times that of the next, summed over the
/// channels. Items: a quarter's rows. Layers: each swap of each slot.
KERNEL multiply_channels(OUT(float2) products, IN(float2) boxes, Point box, int channels, int slots,
                         IN(Swap) swaps, int swap_count, int turns) {
  const size_t size = volume(box);
  const int pairs = (turns + 1) / 2;
  const Swap swap = swaps[LAYER % swap_count];
  const size_t bodies = LAYER / swap_count * channels * size;
  const size_t fields = slots * channels * size;
  products += LAYER * pairs * size;
  FOR_EACH_ROW(row, rows_in_quarter(box)) {
    FOR_EACH_IN_ROW(x, box.x) {
      const Point k = point_in_quarter(x, row, box);
      int from[4];
      int to[4];
      float2 sums[4][2];
      for (int m = 0; m < 4; ++m) {
        const Point at = turned(k, box, m);
        from[m] = swapped_index(at, box, swap);
        to[m] = (at.z * box.y + at.y) * box.x + at.x;
        sums[m][0] = sums[m][1] = MAKE_COMPLEX(0.0f, 0.0f);
      }
      for (int c = 0; c < channels; ++c) {
        float2 body[4];
        for (int m = 0; m < 4; ++m) body[m] = boxes[bodies + c * size + from[m]];
        for (int m = 0; m < 4; ++m) {
          const float2 field = boxes[fields + c * size + to[m]];
          for (int pair = 0; pair < 2; ++pair) {
            const float2 even = body[m ^ (2 * pair)];
            const float2 odd = body[m ^ (2 * pair + 1)];
            const float2 term = times(field, MAKE_COMPLEX(even.x - odd.y, even.y + odd.x));
            sums[m][pair] = MAKE_COMPLEX(sums[m][pair].x + term.x, sums[m][pair].y + term.y);
          }
        }
      }
      for (int m = 0; m < 4; ++m) {
        if (repeats_row(k, box, m)) continue;
        products[to[m]] = sums[m][0];
        if (pairs > 1) products[size + to[m]] = sums[m][1];
      }
    }
  }
}

FUNCTION float gain_of_links(IN(LinkPair) pairs, IN(float) meetings, int count, Point t) {
  float sum = 0.0f;
  float best = 0.0f;
  for (int i = 0; i < count; ++i) {
    const LinkPair pair = pairs[i];
    const float x = (float)t.x - meetings[3 * i];
    const float y = (float)t.y - meetings[3 * i + 1];
    const float z = (float)t.z - meetings[3 * i + 2];
    const float square = x * x + y * y + z * z;
    const float rising = (square - pair.inner) * pair.inner_slope;
    const float falling = (pair.outer - square) * pair.outer_slope;
    const float on_edge = rising < falling ? rising : falling;
    const float met = on_edge < 1.0f ? on_edge : 1.0f;
    best = met > best ? met : best;
    if (pair.is_last == 0) continue;
    sum += pair.gain * best;
    best = 0.0f;
  }
  return sum;
}

/// `meetings` has x, y and z for each pair in each rotation, which are in the products' order.
/// Items: places.
KERNEL keep_peaks(OUT(Best) peaks, IN(Place) places, int count, IN(float2) products, Point box,
                  IN(Group) groups, int slots, int swap_count, int turns, IN(LinkPair) link_pairs,
                  IN(float) meetings, int pair_count, float least_gain) {
  const size_t size = volume(box);
  const int pairs = (turns + 1) / 2;
  FOR_EACH_ITEM(i, count) {
    const Place place = places[i];
    const int row = place.voxel / box.x;
    const Point t = {place.voxel % box.x, row % box.y, row / box.y};
    Best top = peaks[i];
    for (int layer = 0; layer < slots * swap_count; ++layer) {
      for (int turn = 0; turn < turns; ++turn) {
        const size_t first = (size_t)(layer * turns + turn) * pair_count * 3;
        const float gain = gain_of_links(link_pairs, meetings + first, pair_count, t);
        if (gain < least_gain) continue;
        const float2 both = products[(layer * pairs + turn / 2) * size + place.voxel];
        const float score = (turn % 2 == 0 ? both.x : both.y) * place.scale + place.offset + gain;
        const Uint rotation = groups[layer / swap_count].swapped[layer % swap_count] + turn;
        if (score == top.score ? rotation < top.rotation : score > top.score) {
          top.score = score;
          top.rotation = rotation;
        }
      }
    }
    peaks[i] = top;
  }
}
