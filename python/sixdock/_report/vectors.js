// A vector is [x, y, z], and a rotation is three of them, its rows. Lengths are in Å.

const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const length = a => Math.sqrt(dot(a, a));
const mix = (a, b, share) => add(a, scale(subtract(b, a), share));
const mean = points => scale(points.reduce(add, [0, 0, 0]), 1 / (points.length || 1));
const rotate = (rows, a) => rows.map(row => dot(row, a));

function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

function unit(a) { return length(a) > 1e-9 ? scale(a, 1 / length(a)) : [1, 0, 0]; }

/** The unit vector at a right angle to `axis` that is nearest to `hint`. */
function across(axis, hint) {
  const rest = subtract(hint, scale(axis, dot(hint, axis)));
  if (length(rest) > 1e-6) return unit(rest);
  return unit(cross(axis, Math.abs(axis[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
}

/** A pose is a rotation's nine numbers, and then a shift. */
function posed(pose, a) {
  return [0, 1, 2].map(i => dot(pose.slice(3 * i, 3 * i + 3), a) + pose[9 + i]);
}

/** The rotation that lays the points' longest axis along x, and their shortest along z. */
function principalAxes(points) {
  const centre = mean(points);
  const arms = points.map(point => subtract(point, centre));
  const moments = [0, 1, 2].map(i => mean(arms.map(arm => scale(arm, arm[i]))));
  let x = [0.8, 0.5, 0.33];
  let y = [-0.3, 0.9, 0.2];
  for (let round = 0; round < 100; ++round) {
    x = unit(rotate(moments, x));
    y = across(x, rotate(moments, y));
  }
  return [x, y, cross(x, y)];
}
