// The 3-D view of a scene, which scene.py describes.

const MOST_NUMBERS = 30;  // More would hide the molecules.

function rgb(hex) { return [1, 3, 5].map(i => parseInt(hex.slice(i, i + 2), 16) / 255); }

/** At most about 3000 of `count` things, evenly picked. */
function sample(count, thingAt) {
  const step = Math.ceil(count / 3000);
  return Array.from({length: step && Math.floor(count / step)}, (_, i) => thingAt(i * step));
}

class View {
  constructor(scene, canvas, numbers) {
    Object.assign(this, {scene, canvas, numbers});
    this.painter = new Painter(canvas);
    this.stretches = scene.molecules.map(molecule => molecule.backbone.map(pointsOf));
    this.points = this.stretches.map(stretches => stretches.flat());
    this.shapes = [];
    this.frame = {picked: [], links: []};
    this.links = [];
    this.labels = [];
    this.surface = null;
    this.surfacePoints = [];
    this.shown = {Surface: true, Links: true, 'Close-up': false};
    this.slab = Infinity;
  }

  get isClose() { return this.shown['Close-up'] && Boolean(this.frame.close_up); }

  /** Draws a molecule that is a map, as a solid. */
  setSolid(molecule, mesh) {
    const {vertices} = mesh;
    this.points[molecule] = sample(vertices.length / 6, i => vertices.slice(6 * i, 6 * i + 3));
    this.shapes[molecule] = {
      backbone: [[undefined, this.painter.upload(mesh)]],
      marks: this.painter.upload(new Mesh()),
    };
  }

  visibleBodies() {
    const {picked} = this.frame;
    const byFit = body => ({...body, molecule: body.by_fit, pose: IN_PLACE});
    return this.scene.bodies.map((body, i) => ({...body, isPicked: picked.includes(i)}))
        .filter(body => body.isPicked || (body.otherwise !== 'hidden' && !this.isClose))
        .map(body => body.isPicked && picked.length === 1 && 'by_fit' in body ? byFit(body) : body);
  }

  setFrame(frame) {
    this.frame = frame;
    const bodies = this.visibleBodies();
    const residues = bodies.reduce((sum, body) => sum + this.points[body.molecule].length, 0);
    for (const {molecule} of bodies) {
      this.shapes[molecule] ??= {
        backbone: [
          ...backboneMeshes(
              this.stretches[molecule], this.scene.molecules[molecule].shades, residues)
        ].map(([shade, mesh]) => [shade, this.painter.upload(mesh)]),
        marks: this.painter.upload(ballsMesh(this.scene.molecules[molecule].marks, 1.4)),
      };
    }
    this.setLinks(frame.links, Math.max(1, Math.cbrt(residues / 2000)));
  }

  setLinks(links, thickness) {
    const meshes = {};
    const areMany = links.length > MOST_NUMBERS;
    for (const {ends, colour, solid, suspect} of links) {
      const radius = thickness * (areMany && !suspect ? 0.22 : 0.5);
      const mesh = meshes[colour] ??= new Mesh();
      if (solid) mesh.addTube(ends, radius, 8);
      if (!solid) mesh.addDashes(...ends, 0.7 * radius);
      for (const end of ends) mesh.addTube([end], 3 * radius, 12);
    }
    for (const {shape} of this.links) this.painter.release(shape);
    this.links = Object.entries(meshes).map(
        ([colour, mesh]) => ({shape: this.painter.upload(mesh), colour: rgb(colour)}));
    const numbered =
        [...links.filter(link => link.suspect), ...links.filter(link => !link.suspect && !areMany)];
    this.labels = numbered.slice(0, MOST_NUMBERS).map(({number, ends, colour}) => {
      const element = document.createElement('span');
      element.textContent = number;
      element.style.background = colour;
      return {element, ends};
    });
    this.numbers.replaceChildren(...this.labels.map(label => label.element));
  }

  setSurface(mesh, opacity) {
    if (this.surface) this.painter.release(this.surface.shape);
    const colour = rgb(this.scene.surface.colour);
    this.surface = {shape: this.painter.upload(mesh), colour, opacity};
    const {vertices} = mesh;
    this.surfacePoints = sample(vertices.length / 6, i => vertices.slice(6 * i, 6 * i + 3));
  }

  /** Shows everything from its broad side, with what is picked in front. */
  reset() {
    const pointsIn = bodies => bodies.flatMap(({molecule, pose}) => {
      const own = this.points[molecule];
      return sample(own.length, i => posed(pose, own[i]));
    });
    const bodies = this.visibleBodies();
    const atoms = pointsIn(bodies);
    const basis = this.scene.surface?.levels ? atoms : [...atoms, ...this.surfacePoints];
    let [x, y, z] = principalAxes(basis);
    const toPicked = subtract(mean(pointsIn(bodies.filter(body => body.isPicked))), mean(basis));
    if (dot(toPicked, x) < 0) x = scale(x, -1);
    if (dot(toPicked, z) < 0) z = scale(z, -1);
    y = cross(z, x);
    const sides = [this.canvas.clientWidth, this.canvas.clientHeight];
    const axes = sides[0] >= sides[1] ? [x, y, z] : [scale(y, -1), x, z];
    const spans = axes.map(axis => {
      const along = points => points.map(point => dot(point, axis)).sort((a, b) => a - b);
      const dust = Math.floor(this.surfacePoints.length / 150);  // A map's specks may be cut off.
      const surface = along(this.surfacePoints).slice(dust, this.surfacePoints.length - dust);
      const places = [...surface, ...along(atoms)].sort((a, b) => a - b);
      return [places[0] ?? 0, places.at(-1) ?? 0];
    });
    const [low, high] = [0, 1].map(end => spans.map(span => span[end]));
    const size = subtract(high, low).map(span => span + 8);
    const centre = mix(low, high, 0.5).map((at, i) => scale(axes[i], at)).reduce(add);
    const zoom = 0.92 * Math.min(sides[0] / size[0], sides[1] / size[1]);  // Pixels per Å.
    this.camera = {axes, centre, zoom, radius: Math.max(...size) / 2};
  }

  /** By a drag of so many pixels. */
  turn(right, down) {
    const [x, y, z] = this.camera.axes;
    const toEye = unit(add(z, add(scale(x, -0.008 * right), scale(y, 0.008 * down))));
    const toRight = across(toEye, x);
    this.camera.axes = [toRight, cross(toEye, toRight), toEye];
  }

  move(right, down) {
    const {axes, centre, zoom} = this.camera;
    this.camera.centre =
        add(centre, add(scale(axes[0], -right / zoom), scale(axes[1], down / zoom)));
  }

  paint() {
    const items = this.visibleBodies().flatMap(({molecule, pose, colour, isPicked, otherwise}) => {
      const {backbone, marks} = this.shapes[molecule];
      const paleness = isPicked || otherwise === 'shown' ? 0 : 0.7;
      const paint = shade =>
          mix(rgb(this.scene.shades?.[shade] ?? colour), [0.88, 0.9, 0.92], paleness);
      return [
        ...backbone.map(([shade, shape]) => ({shape, pose, colour: paint(shade)})),
        {shape: marks, pose, colour: rgb(this.scene.marks ?? colour)},
      ];
    });
    if (this.shown.Links) items.push(...this.links);
    if (this.shown.Surface && this.surface) items.push(this.surface);
    this.painter.paint(items, this.camera, this.slab);
    this.numbers.hidden = !this.shown.Links;
    this.placeNumbers();
  }

  /**
   * Each goes as near to the middle of its link as the earlier ones let it, or else is left out.
   */
  placeNumbers() {
    const {axes, centre, zoom} = this.camera;
    const {clientWidth, clientHeight} = this.canvas;
    const taken = [];
    for (const {element, ends} of this.labels) {
      const places = [0.5, 0.38, 0.62, 0.26, 0.74, 0.14, 0.86].map(share => {
        const [x, y] = rotate(axes, subtract(mix(...ends, share), centre));
        return [clientWidth / 2 + x * zoom, clientHeight / 2 - y * zoom, 0];
      });
      const isFree = place => taken.every(other => length(subtract(place, other)) > 18);
      const place = places.find(isFree);
      element.hidden = !place;
      if (!place) continue;
      taken.push(place);
      element.style.transform = `translate(calc(${place[0]}px - 50%), calc(${place[1]}px - 50%))`;
    }
  }
}
