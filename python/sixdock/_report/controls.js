// The sliders, the buttons and the mouse.

const byId = id => document.getElementById(id);

function addElement(parent, name, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(name), properties));
}

class Controls {
  /** `fields` has one for each of the scene's grids. */
  constructor(view, fields) {
    this.view = view;
    this.fields = fields;
    this.pending = new Map();
  }

  /** Repaints once, after only the latest change of each kind. */
  change(kind, apply) {
    if (!this.pending.size) {
      requestAnimationFrame(() => {
        for (const one of this.pending.values()) one();
        this.pending.clear();
        this.paint();
      });
    }
    this.pending.set(kind, apply);
  }

  /** The legend leaves out the colours of bodies that are hidden or pale just now. */
  paint() {
    const {bodies, molecules, legend, shades = []} = this.view.scene;
    const absent = new Set([...bodies.map(body => body.colour), ...shades]);
    for (const body of this.view.visibleBodies()) {
      if (!body.isPicked && body.otherwise === 'pale') continue;
      for (const one of molecules[body.molecule].shades ? shades : [body.colour])
        absent.delete(one);
    }
    legend.forEach(([, colour], i) => byId('legend').children[i].hidden = absent.has(colour));
    this.view.paint();
  }

  act(action) {
    action();
    this.change('camera', () => {});
  }

  /** `show` is given the step, from 0 to `last`, and returns its label. */
  addSlider(name, last, start, show) {
    const text = show(start);
    if (last === 0) return null;
    const row = addElement(byId('sliders'), 'label');
    addElement(row, 'b', {textContent: name});
    const input = addElement(row, 'input', {type: 'range', min: 0, max: last, value: start});
    const output = addElement(row, 'output', {textContent: text});
    input.oninput = () => this.change(name, () => output.textContent = show(input.valueAsNumber));
    return input;
  }

  addSurfaceSlider({grid, slider, levels}) {
    const field = this.fields.get(grid);
    if (levels) {
      this.addSlider(slider, levels.length - 1, levels.length - 1, step => {
        this.view.setSurface(field.envelope(levels[step][0] - grid.base), 0.42);
        return levels[step][1];
      });
      return;
    }
    this.contour = this.addSlider(slider, 254, field.threshold() - 1, step => {
      const {base, unit} = this.shownGrid();
      this.view.setSurface(this.fields.get(this.shownGrid()).contour(step + 1), 0.14);
      return String(Number((base + (step + 0.5) * unit).toPrecision(3)));
    });
  }

  shownGrid() {
    return this.view.isClose ? this.view.frame.close_up : this.view.scene.surface.grid;
  }

  /** Makes a change after which the other map may be due, with its own contour and camera. */
  withMapFollowing(change) {
    const before = this.contour && this.shownGrid();
    change();
    if (!before || before === this.shownGrid()) return;
    this.contour.value = this.fields.get(this.shownGrid()).threshold() - 1;
    this.contour.oninput();
    this.change('reset', () => this.view.reset());
  }

  addSlabSlider() {
    const thicknesses = [8, 12, 16, 24, 32, 48, 64, 96, Infinity];
    this.addSlider('Slab', thicknesses.length - 1, thicknesses.length - 1, step => {
      this.view.slab = thicknesses[step];
      return Number.isFinite(this.view.slab) ? `${this.view.slab} Å thick` : 'all';
    });
  }

  addSwitch(name) {
    const button = Object.assign(document.createElement('button'), {textContent: name});
    button.setAttribute('aria-pressed', this.view.shown[name]);
    button.onclick = () => this.act(() => {
      this.withMapFollowing(() => this.view.shown[name] = !this.view.shown[name]);
      this.view.setFrame(this.view.frame);
      button.setAttribute('aria-pressed', this.view.shown[name]);
    });
    byId('buttons').prepend(button);
  }

  listen() {
    const {view} = this;
    const {canvas} = view;
    const zoom = factor => this.act(() => view.camera.zoom *= factor);
    let last = null;
    canvas.onpointerdown = event => {
      last = event;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointerup = canvas.onpointercancel = () => last = null;
    canvas.onpointermove = event => {
      if (last?.pointerId !== event.pointerId) return;
      const drag = [event.clientX - last.clientX, event.clientY - last.clientY];
      this.act(() => event.shiftKey ? view.move(...drag) : view.turn(...drag));
      last = event;
    };
    canvas.onwheel = event => {
      // Someone who is only scrolling past must not be caught.
      if (document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      zoom(Math.exp(-Math.max(-40, Math.min(event.deltaY, 40)) / 250));
    };
    canvas.onkeydown = event => {
      const drags = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
      if (!(event.key in drags)) return;
      event.preventDefault();
      this.act(() => view.turn(...drags[event.key].map(step => 20 * step)));
    };
    byId('zoom-in').onclick = () => zoom(1.3);
    byId('zoom-out').onclick = () => zoom(1 / 1.3);
    byId('reset').onclick = () => this.act(() => view.reset());
    // A notebook may load the page while it is hidden, and so has no size to zoom to.
    new ResizeObserver(() => this.act(() => view.camera.zoom > 0 || view.reset())).observe(canvas);
  }
}

async function showScene(scene) {
  const {surface, frames} = scene;
  const view = new View(scene, document.querySelector('canvas'), byId('numbers'));
  const fields = new Map();
  for (const grid of [surface?.grid, ...frames.map(frame => frame.close_up)].filter(Boolean)) {
    fields.set(grid, new Field(grid, await inflate(grid.values)));
  }
  for (const [molecule, {grid}] of scene.molecules.entries()) {
    if (!grid) continue;
    const field = new Field(grid, await inflate(grid.values));
    view.setSolid(molecule, field.contour(field.threshold()));
  }
  const controls = new Controls(view, fields);
  if (surface?.levels) controls.addSurfaceSlider(surface);
  controls.addSlider(scene.slider, Math.max(frames.length - 1, 0), 0, step => {
    controls.withMapFollowing(() => view.setFrame(frames[step] ?? view.frame));
    return view.frame.label;
  });
  if (surface && !surface.levels) {
    controls.addSurfaceSlider(surface);
    controls.addSlabSlider();
  }
  if (fields.size > 1) controls.addSwitch('Close-up');
  if (frames.some(frame => frame.links.length)) controls.addSwitch('Links');
  if (surface) controls.addSwitch('Surface');
  addSaveButton(byId('buttons'), 'view', 'PNG', () => pngOfView(view));
  for (const [name, colour] of scene.legend) {
    const entry = addElement(byId('legend'), 'span');
    addElement(entry, 'i').style.background = colour;
    entry.append(name);
  }
  byId('view').hidden = false;
  view.reset();
  controls.paint();
  controls.listen();
  view.canvas.addEventListener('webglcontextlost', () => {
    withoutView('the browser took the graphics card away from it; reload the page');
  });
}

function withoutView(reason) {
  byId('view').hidden = true;
  byId('no-view').hidden = false;
  byId('no-view').textContent = `There is no 3-D view, because ${reason}. The rest is all here.`;
  byId('viewer').dataset.state = 'missing';
}

byId('no-view').hidden = true;
showScene(JSON.parse(byId('scene').textContent))
    .then(() => byId('viewer').dataset.state = 'ready', error => withoutView(error.message));
