// All the use of WebGL.

const IN_PLACE = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];

const VERTEX_SHADER = `#version 300 es
  layout(location = 0) in vec3 position;
  layout(location = 1) in vec3 normal;
  uniform mat3 turn;
  uniform vec3 shift, stretch;
  out vec3 facing;
  out float depth;
  void main() {
    facing = normal * turn;
    gl_Position = vec4((position * turn + shift) * stretch, 1);
    depth = gl_Position.z;
  }`;

// What is far fades. A see-through surface is densest at its outline, where a solid is darkest.
const FRAGMENT_SHADER = `#version 300 es
  precision highp float;
  in vec3 facing;
  in float depth;
  uniform vec4 colour;
  uniform float fog, slab;
  out vec4 pixel;
  void main() {
    if (abs(depth) > slab) discard;
    vec3 n = normalize(facing);
    float lit = max(dot(n, normalize(vec3(-0.35, 0.5, 0.8))), 0.0);
    float rim = 1.0 - min(abs(n.z), 1.0);
    vec3 shade = colour.rgb * (0.55 + 0.52 * lit) * (1.0 - 0.35 * rim * rim) + 0.2 * pow(lit, 30.0);
    shade = mix(min(shade, 1.0), vec3(1), clamp(0.1 + depth * fog, 0.0, 0.6));
    float alpha = min(colour.a + 0.55 * rim * rim, 1.0);
    pixel = vec4(shade * alpha, alpha);
  }`;

class Painter {
  constructor(canvas) {
    const gl = this.gl = canvas.getContext('webgl2', {preserveDrawingBuffer: true});
    if (!gl) throw new Error('this browser has no WebGL 2, or has it turned off');
    this.program = gl.createProgram();
    for (const [kind, source] of [
             [gl.VERTEX_SHADER, VERTEX_SHADER], [gl.FRAGMENT_SHADER, FRAGMENT_SHADER]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`WebGL refused its shaders (${gl.getProgramInfoLog(this.program)})`);
    }
    gl.useProgram(this.program);
    this.uniforms = Object.fromEntries(['turn', 'shift', 'stretch', 'colour', 'fog', 'slab'].map(
        name => [name, gl.getUniformLocation(this.program, name)]));
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** Returns a shape for `paint`, which is to be given back with `release`. */
  upload(mesh) {
    const {gl} = this;
    const array = gl.createVertexArray();
    const buffers = [gl.createBuffer(), gl.createBuffer()];
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(mesh.vertices), gl.STATIC_DRAW);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[1]);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(mesh.indices), gl.STATIC_DRAW);
    for (const attribute of [0, 1]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, 3, gl.FLOAT, false, 24, 12 * attribute);
    }
    return {array, buffers, count: mesh.indices.length};
  }

  release(shape) {
    this.gl.deleteVertexArray(shape.array);
    for (const buffer of shape.buffers) this.gl.deleteBuffer(buffer);
  }

  /**
   * An item is a `shape` with a `colour`, and perhaps a `pose` or an `opacity`. Those come last.
   * Only a `slab` of so many Å about the camera's centre is drawn.
   */
  paint(items, camera, slab) {
    const {gl, uniforms} = this;
    const {canvas} = gl;
    const sides = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = sides.map(side => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    const range = 20;  // Of depth, in the scene's radii.
    const stretch = [...sides.map(side => 2 * camera.zoom / side), -1 / (range * camera.radius)];
    gl.uniform3fv(uniforms.stretch, stretch);
    gl.uniform1f(uniforms.fog, 0.55 * range);
    gl.uniform1f(uniforms.slab, Math.min(slab / 2 / (range * camera.radius), 1));
    for (const {shape, colour, pose = IN_PLACE, opacity = 1} of items) {
      const columns = [0, 1, 2].map(j => [pose[j], pose[3 + j], pose[6 + j]]);
      gl.uniformMatrix3fv(uniforms.turn, false, camera.axes.flatMap(row => rotate(columns, row)));
      gl.uniform3fv(uniforms.shift, rotate(camera.axes, subtract(pose.slice(9), camera.centre)));
      gl.uniform4f(uniforms.colour, ...colour, opacity);
      gl.bindVertexArray(shape.array);
      // Of a see-through shape only the nearest layer shows: its depth is drawn first.
      for (const inColour of opacity < 1 ? [false, true] : [true]) {
        gl.colorMask(inColour, inColour, inColour, inColour);
        gl.drawElements(gl.TRIANGLES, shape.count, gl.UNSIGNED_INT, 0);
      }
    }
  }
}
