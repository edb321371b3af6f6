// Surfaces in a grid of bytes.

async function inflate(base64) {
  const packed = Uint8Array.from(atob(base64), character => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

class Field {
  /** It gets a margin of zeros, so that every surface closes. */
  constructor(grid, bytes) {
    const margin = 3;
    const [nx, ny, nz] = grid.shape;
    this.spacing = grid.spacing;
    this.origin = grid.origin.map(start => start - margin * grid.spacing);
    this.shape = grid.shape.map(size => size + 2 * margin);
    this.strides = [1, this.shape[0], this.shape[0] * this.shape[1]];
    this.values = new Uint8Array(this.strides[2] * this.shape[2]);
    for (let z = 0; z < nz; ++z) {
      for (let y = 0; y < ny; ++y) {
        const row = bytes.subarray((z * ny + y) * nx, (z * ny + y + 1) * nx);
        this.values.set(row, dot([margin, y + margin, z + margin], this.strides));
      }
    }
  }

  position(index) {
    const voxel = this.strides.map((stride, a) => Math.floor(index / stride) % this.shape[a]);
    return add(this.origin, scale(voxel, this.spacing));
  }

  /** The byte that best parts the positive values in two, by Otsu's rule. */
  threshold() {
    const counts = new Float64Array(256);
    for (const value of this.values) counts[value] += value > 0;
    const total = counts.reduce((sum, count) => sum + count);
    const mass = counts.reduce((sum, count, value) => sum + count * value, 0);
    let [below, massBelow, best, level] = [0, 0, 0, 128];
    for (let value = 1; value < 255; ++value) {
      below += counts[value];
      massBelow += counts[value] * value;
      const apart = (mass * below / total - massBelow) ** 2 / (below * (total - below));
      if (apart > best && below < total) [best, level] = [apart, value + 1];
    }
    return level;
  }

  /** Of the density, where it reaches this byte. */
  contour(level) { return this.surfaceNet(this.values, level - 0.5); }

  /** Round the voxels that reach this byte, smoothed in a way that loses none of them. */
  envelope(level) {
    let blurred = new Float32Array(this.values.length);
    const inside = [];
    this.values.forEach((value, i) => {
      if (value < level) return;
      blurred[i] = 1;
      inside.push(i);
    });
    if (inside.length < 30) {
      return ballsMesh(inside.map(i => this.position(i)), Math.max(this.spacing, 1.5));
    }
    for (const stride of this.strides) {
      const sharp = blurred;
      blurred = new Float32Array(sharp.length);
      for (let i = stride; i < sharp.length - stride; ++i) {
        blurred[i] = (sharp[i - stride] + sharp[i] + sharp[i + stride]) / 3;
      }
    }
    for (const i of inside) blurred[i] = Math.max(blurred[i], 0.5);
    return this.surfaceNet(blurred, 0.25);
  }

  /** A vertex in each cell that the surface cuts, and a quad round each edge that it cuts. */
  surfaceNet(values, level) {
    const {strides} = this;
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(c => dot([c & 1, c >> 1 & 1, c >> 2], strides));
    const vertexOf = new Uint32Array(values.length);
    const mesh = new Mesh();
    for (let i = corners[7]; i < values.length - 2 * corners[7]; ++i) {
      let inside = 0;
      for (let c = 0; c < 8; ++c) inside |= (values[i + corners[c]] > level) << c;
      if (inside === 0 || inside === 255) continue;
      vertexOf[i] = mesh.vertices.length / 6;
      mesh.vertices.push(...this.vertexIn(i, corners, values, level));
      for (let a = 0; a < 3; ++a) {
        if ((inside & 1) === (inside >> (1 << a) & 1)) continue;
        const [u, v] = [strides[(a + 1) % 3], strides[(a + 2) % 3]];
        const [p, q, r, s] = [i, i - u, i - u - v, i - v].map(cell => vertexOf[cell]);
        mesh.indices.push(p, q, r, p, r, s);
      }
    }
    return mesh;
  }

  /** The mean of where the surface cuts the cell's edges, and the downhill direction there. */
  vertexIn(cell, corners, values, level) {
    const [sum, downhill] = [[0, 0, 0], [0, 0, 0]];
    let cuts = 0;
    for (let c = 0; c < 8; ++c) {
      for (let a = 0; a < 3; ++a) {
        if (c >> a & 1) continue;
        const [from, to] = [cell + corners[c], cell + corners[c] + this.strides[a]];
        if (values[from] > level === values[to] > level) continue;
        const part = (level - values[from]) / (values[to] - values[from]);
        ++cuts;
        for (let b = 0; b < 3; ++b) {
          const step = this.strides[b];
          sum[b] += b === a ? part : c >> b & 1;
          downhill[b] += (1 - part) * (values[from - step] - values[from + step]) +
              part * (values[to - step] - values[to + step]);
        }
      }
    }
    return [...add(this.position(cell), scale(sum, this.spacing / cuts)), ...unit(downhill)];
  }
}
