// Kernels and functions that the searches share. A slot of the batch holds one Group, and a buffer
// of boxes holds the same number of them for each slot.

FUNCTION int wrap(int i, int period) {
  const int rest = i % period;
  return rest < 0 ? rest + period : rest;
}

/// The first u from `low` up that lands on index i of a periodic axis.
FUNCTION int unwrap(int i, int low, int period) {
  return low + wrap(i - low, period);
}

FUNCTION size_t volume(Point shape) {
  return (size_t)shape.x * shape.y * shape.z;
}

/// Half turn 0 is the identity, and 1 to 3 are about x, y and z. Turn a after turn b is a ^ b.
FUNCTION bool flips(int turn, int axis) {
  return turn != 0 && turn != axis + 1;
}

/// One component of R^T u, in fixed point.
FUNCTION Long rotate_back(IN(Group) group, int axis, int x, int y, int z) {
  return group->inverse[axis][0] * x + group->inverse[axis][1] * y + group->inverse[axis][2] * z;
}

/// NearestPoint::round
FUNCTION int nearest(Long v) {
  const Long one = (Long)1 << point_bits;
  const Long bias = one / 2 + one / 1000000;
  return (int)((v + (v < 0 ? one - 1 - bias : bias)) >> point_bits);
}

/// Negative for a point outside the patch.
FUNCTION int index_in(Region patch, int x, int y, int z) {
  x -= patch.low.x;
  y -= patch.low.y;
  z -= patch.low.z;
  const bool inside =
      x >= 0 && y >= 0 && z >= 0 && x < patch.shape.x && y < patch.shape.y && z < patch.shape.z;
  return inside ? (z * patch.shape.y + y) * patch.shape.x + x : -1;
}

FUNCTION float2 times(float2 a, float2 b) {
  return MAKE_COMPLEX(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// A half turn of the body is the same half turn of its spectrum. The four turns take a row of a
// spectrum to four rows, one in each quarter of the box, and so permute them. An item that
// multiplies takes all four, and reads each value once.

FUNCTION int negated(int k, int length) {
  return k == 0 ? 0 : length - k;
}

FUNCTION int rows_in_quarter(Point box) {
  return (box.y / 2 + 1) * (box.z / 2 + 1);
}

/// Point x of a row of the first quarter.
FUNCTION Point point_in_quarter(int x, int row, Point box) {
  const Point k = {x, row % (box.y / 2 + 1), row / (box.y / 2 + 1)};
  return k;
}

FUNCTION Point turned(Point k, Point box, int turn) {
  if (flips(turn, 0)) k.x = negated(k.x, box.x);
  if (flips(turn, 1)) k.y = negated(k.y, box.y);
  if (flips(turn, 2)) k.z = negated(k.z, box.z);
  return k;
}

/// Whether the turn flips an axis on which k's row is its own mirror image. Another turn then
/// gives the same row.
FUNCTION bool repeats_row(Point k, Point box, int turn) {
  return (flips(turn, 1) && negated(k.y, box.y) == k.y) ||
         (flips(turn, 2) && negated(k.z, box.z) == k.z);
}

FUNCTION int swapped_index(Point k, Point box, Swap swap) {
  if (swap.mirrored != 0) {
    k.x = negated(k.x, box.x);
    k.y = negated(k.y, box.y);
    k.z = negated(k.z, box.z);
  }
  return k.x * swap.strides.x + k.y * swap.strides.y + k.z * swap.strides.z;
}

/// A probe is the product of one signal for each axis. `factors` has them one after another.
FUNCTION float2 probe_at(IN(float2) factors, Point box, int x, int row) {
  return times(times(factors[x], factors[box.x + row % box.y]),
               factors[box.x + box.y + row / box.y]);
}

/// Items: rows. Layers: boxes.
KERNEL place_probe(OUT(float2) boxes, Point box, IN(float2) signals) {
  boxes += LAYER * volume(box);
  FOR_EACH_ROW(row, box.y * box.z) {
    FOR_EACH_IN_ROW(x, box.x) boxes[row * box.x + x] = probe_at(signals, box, x, row);
  }
}

/// The probe's values are of size 1 on average. Items: rows. Layers: boxes.
KERNEL check_probe(OUT(Uint) wrong, IN(float2) boxes, Point box, IN(float2) spectra) {
  boxes += LAYER * volume(box);
  bool right = true;
  FOR_EACH_ROW(row, box.y * box.z) {
    FOR_EACH_IN_ROW(x, box.x) {
      const float2 found = boxes[row * box.x + x];
      const float2 due = probe_at(spectra, box, x, row);
      const float2 off = MAKE_COMPLEX(found.x - due.x, found.y - due.y);
      right = right && off.x * off.x + off.y * off.y < 1e-8f;
    }
  }
  if (!right) ATOMIC_OR(wrong, 1u);
}

/// Items: the points of a box. Layers: boxes.
KERNEL keep_spectra(OUT(float2) kept, IN(float2) boxes, int count, float scale) {
  kept += (size_t)LAYER * count;
  boxes += (size_t)LAYER * count;
  FOR_EACH_ITEM(i, count) kept[i] = MAKE_COMPLEX(boxes[i].x * scale, boxes[i].y * scale);
}
