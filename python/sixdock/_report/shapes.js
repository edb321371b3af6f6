// Tubes and balls.

/** Triangles. Each vertex is a position and a normal. */
class Mesh {
  constructor() {
    this.vertices = [];
    this.indices = [];
  }

  /** Adds rings of `sides` vertices, each joined to the last. A ring is as `ring()` gives it. */
  addRings(rings, sides) {
    let side = [0, 1, 0];
    rings.forEach(({centre, axis, radius, slope}, n) => {
      side = across(axis, side);
      const other = cross(axis, side);
      const first = this.vertices.length / 6;
      for (let i = 0; i < sides; ++i) {
        const angle = 2 * Math.PI * i / sides;
        const out = add(scale(side, Math.cos(angle)), scale(other, Math.sin(angle)));
        const normal = add(scale(out, Math.cos(slope)), scale(axis, Math.sin(slope)));
        this.vertices.push(...add(centre, scale(normal, radius)), ...normal);
        const [a, b] = [first + i, first + (i + 1) % sides];
        if (n > 0) this.indices.push(a - sides, b - sides, b, a - sides, b, a);
      }
    });
  }

  /** With round ends. Round a single point, it is a ball. */
  addTube(points, radius, sides) {
    const last = points.length - 1;
    const ring = (i, slope) => {
      const axis = unit(subtract(points[Math.min(i + 1, last)], points[Math.max(i - 1, 0)]));
      return {centre: points[i], axis, radius, slope};
    };
    const cap = sides > 6 ? [Math.PI / 6, Math.PI / 3, Math.PI / 2] : [Math.PI / 2];
    const start = cap.map(slope => ring(0, -slope)).reverse();
    const middle = points.map((_, i) => ring(i, 0));
    this.addRings([...start, ...middle, ...cap.map(slope => ring(last, slope))], sides);
  }

  addDashes(from, to, radius) {
    const dashes = Math.min(Math.ceil(length(subtract(to, from)) / (9 * radius)), 60);
    for (let i = 0; i < dashes; ++i) {
      this.addTube([0.25, 0.75].map(part => mix(from, to, (i + part) / dashes)), radius, 6);
    }
  }
}

/** The points of a stretch of backbone, which is stored flat and in tenths of an Å. */
function pointsOf(stretch) {
  return Array.from(
      {length: stretch.length / 3}, (_, i) => scale(stretch.slice(3 * i, 3 * i + 3), 0.1));
}

/** A Catmull-Rom spline through the points, with `steps` between each two. */
function spline(points, steps) {
  const at = i => points[Math.min(Math.max(i, 0), points.length - 1)];
  return Array.from({length: (points.length - 1) * steps + 1}, (_, n) => {
    const i = Math.floor(n / steps);
    const t = n / steps - i;
    const [leaving, arriving] = [i, i + 1].map(j => scale(subtract(at(j + 1), at(j - 1)), 0.6));
    const bend = add(scale(leaving, t * (1 - t) ** 2), scale(arriving, t * t * (t - 1)));
    return add(mix(at(i), at(i + 1), t * t * (3 - 2 * t)), bend);
  });
}

/**
 * A mesh for each of the residues' `shades`, if they have any. The more residues there are in the
 * scene, the plainer and thicker each is drawn.
 */
function backboneMeshes(stretches, shades, residuesInScene) {
  const [steps, sides, radius] = residuesInScene < 2500 ? [6, 10, 0.7] :
      residuesInScene < 12000                           ? [4, 7, 0.85] :
      residuesInScene < 40000                           ? [2, 5, 1.1] :
                                                          [1, 4, 1.5];
  const meshes = new Map();
  stretches.forEach((points, n) => {
    const curve = spline(points, steps);
    const shadeAt = i => shades?.[n][Math.round(i / steps)];
    const thickness = points.length > 1 ? radius : Math.max(radius, 1.3);
    for (let first = 0, end = 1; first < curve.length; first = end++) {
      while (end < curve.length && shadeAt(end) === shadeAt(first)) ++end;
      if (!meshes.has(shadeAt(first))) meshes.set(shadeAt(first), new Mesh());
      meshes.get(shadeAt(first)).addTube(curve.slice(first, end + 1), thickness, sides);
    }
  });
  return meshes;
}

function ballsMesh(points, radius) {
  const mesh = new Mesh();
  for (const point of points) mesh.addTube([point], radius, points.length > 2000 ? 6 : 12);
  return mesh;
}
