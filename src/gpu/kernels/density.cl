// The kernels of the density fit.

FUNCTION float value_at(IN(float) values, Region patch, int x, int y, int z) {
  const int i = index_in(patch, x, y, z);
  return i < 0 ? 0.0f : values[i];
}

FUNCTION float blend(float a, float b, float share) {
  return a + (b - a) * share;
}

FUNCTION float fraction(Long v) {
  return (float)(int)((v >> (point_bits - 24)) & 0xffffff) * (1.0f / 0x1000000);
}

FUNCTION float along_x(IN(float) values, Region patch, int x, int y, int z, float share) {
  return blend(value_at(values, patch, x, y, z), value_at(values, patch, x + 1, y, z), share);
}

/// The trilinear value at a point given in fixed point.
FUNCTION float interpolate(IN(float) values, Region patch, Long px, Long py, Long pz) {
  const int x = (int)(px >> point_bits);
  const int y = (int)(py >> point_bits);
  const int z = (int)(pz >> point_bits);
  const float fx = fraction(px);
  const float below = blend(along_x(values, patch, x, y, z, fx),
                            along_x(values, patch, x, y + 1, z, fx), fraction(py));
  const float above = blend(along_x(values, patch, x, y, z + 1, fx),
                            along_x(values, patch, x, y + 1, z + 1, fx), fraction(py));
  return blend(below, above, fraction(pz));
}

/// Fills two boxes, with T and with T^2, both mirrored. Items: rows.
KERNEL place_target(OUT(float2) boxes, Point box, IN(float) target) {
  FOR_EACH_ROW(row, box.y * box.z) {
    const int from = negated(row / box.y, box.z) * box.y + negated(row % box.y, box.y);
    FOR_EACH_IN_ROW(x, box.x) {
      const float value = target[from * box.x + negated(x, box.x)];
      boxes[row * box.x + x] = MAKE_COMPLEX(value, 0.0f);
      boxes[volume(box) + row * box.x + x] = MAKE_COMPLEX(value * value, 0.0f);
    }
  }
}

/// Fills a slot's two boxes, with p + i w and with w^2. Items: rows. Layers: slots.
KERNEL place_model(OUT(float2) models, Point box, IN(Group) groups, IN(float) pattern,
                   IN(float) weights, Region patch) {
  models += LAYER * 2 * volume(box);
  IN(Group) group = groups + LAYER;
  const Point low = group->extent.low;
  const Point shape = group->extent.shape;
  FOR_EACH_ROW(row, box.y * box.z) {
    const int first_y = unwrap(row % box.y, low.y, box.y);
    const int first_z = unwrap(row / box.y, low.z, box.z);
    FOR_EACH_IN_ROW(i, box.x) {
      float2 model = MAKE_COMPLEX(0.0f, 0.0f);
      float square = 0.0f;
      // Each loop runs more than once only where the model overhangs the box.
      for (int z = first_z; z < low.z + shape.z; z += box.z) {
        for (int y = first_y; y < low.y + shape.y; y += box.y) {
          for (int x = unwrap(i, low.x, box.x); x < low.x + shape.x; x += box.x) {
            const Long px = rotate_back(group, 0, x, y, z);
            const Long py = rotate_back(group, 1, x, y, z);
            const Long pz = rotate_back(group, 2, x, y, z);
            const float w = value_at(weights, patch, nearest(px), nearest(py), nearest(pz));
            model.x += interpolate(pattern, patch, px, py, pz);
            model.y += w;
            square += w * w;
          }
        }
      }
      models[row * box.x + i] = model;
      models[volume(box) + row * box.x + i] = MAKE_COMPLEX(square, 0.0f);
    }
  }
}

/// A slot's products are sum(p T) + i sum(w T) for each turn, and then sum(w^2 T^2) for each pair
/// of turns: the even one's in the real part, and the odd one's in the imaginary part.
FUNCTION int products_in_slot(int turns) {
  return turns + (turns + 1) / 2;
}

/// The products' spectra for the model after `swap`. Items: a quarter's rows. Layers: slots.
KERNEL multiply_model(OUT(float2) products, IN(float2) targets, IN(float2) models, Point box,
                      Swap swap, int turns) {
  const size_t size = volume(box);
  products += LAYER * products_in_slot(turns) * size;
  models += LAYER * 2 * size;
  FOR_EACH_ROW(row, rows_in_quarter(box)) {
    FOR_EACH_IN_ROW(x, box.x) {
      const Point k = point_in_quarter(x, row, box);
      float2 model[4];
      float2 square[4];
      for (int m = 0; m < 4; ++m) {
        const int from = swapped_index(turned(k, box, m), box, swap);
        model[m] = models[from];
        square[m] = models[size + from];
      }
      for (int m = 0; m < 4; ++m) {
        if (repeats_row(k, box, m)) continue;
        const Point to = turned(k, box, m);
        const int i = (to.z * box.y + to.y) * box.x + to.x;
        const float2 target = targets[i];
        const float2 squared_target = targets[size + i];
        for (int turn = 0; turn < 4; ++turn) {
          if (turn >= turns) continue;
          products[turn * size + i] = times(target, model[m ^ turn]);
          if (turn % 2 != 0) continue;
          const float2 even = square[m ^ turn];
          const float2 odd = square[m ^ turn ^ 1];
          products[(turns + turn / 2) * size + i] =
              times(squared_target, MAKE_COMPLEX(even.x - odd.y, even.y + odd.x));
        }
      }
    }
  }
}

/// The products are those after swap number `swap`. Items: candidates.
KERNEL keep_best(OUT(Best) best, IN(Uint) candidates, int count, IN(float2) products, Point box,
                 IN(Group) groups, int slots, int swap, int turns, float mask_size,
                 float least_variance) {
  const size_t size = volume(box);
  FOR_EACH_ITEM(i, count) {
    Best top = best[i];
    bool improved = false;
    for (int slot = 0; slot < slots; ++slot) {
      const size_t at = slot * products_in_slot(turns) * size + candidates[i];
      for (int turn = 0; turn < turns; ++turn) {
        const float2 sum = products[at + turn * size];
        const float2 energies = products[at + (turns + turn / 2) * size];
        const float energy = turn % 2 == 0 ? energies.x : energies.y;
        const float variance = mask_size * energy - sum.y * sum.y;
        if (!(sum.x > 0.0f && variance >= least_variance)) continue;
        const float score = sum.x * sum.x / variance;
        const Uint rotation = groups[slot].swapped[swap] + turn;
        if (score == top.score ? rotation < top.rotation : score > top.score) {
          top.score = score;
          top.rotation = rotation;
          improved = true;
        }
      }
    }
    if (improved) best[i] = top;
  }
}
