// The 3D view: a pane for each selected run, or all of them in one, seen by one camera.
import { Actor } from "./actor.js";
import { typicalForce } from "./contact_marks.js";
import { make, swatch, themeColour } from "./dom.js";
import { Orbit } from "./orbit.js";

// Steel's own replays say which of their runs share a pane, and which are ghosts there.
function panesFor(runs, isOverlaid, colourOf) {
  const panes = new Map();
  for (const run of runs) {
    const slot = isOverlaid ? 0 : (run.recording.slot ?? run.index);
    if (!panes.has(slot)) panes.set(slot, []);
    const pane = panes.get(slot);
    const isGhost = isOverlaid ? pane.length > 0 : Boolean(run.recording.ghost);
    pane.push({ label: run.label, actor: new Actor(run.recording, colourOf(run), isGhost) });
    if (run.before && !isOverlaid)
      pane.push({ label: "old", actor: new Actor(run.before, "#8a93a0", true) });
  }
  return [...panes.values()];
}

// Returns the box that the camera frames. Bodies that fly far off, as in an explosion, are ignored.
function boundsOfAction(actors) {
  const box = new THREE.Box3();
  for (const actor of actors) box.union(actor.boundsAt(0));
  if (box.isEmpty()) box.setFromCenterAndSize(new THREE.Vector3(), new THREE.Vector3(1, 1, 1));
  const floor = actors.find((actor) => actor.floor !== undefined)?.floor;
  if (floor !== undefined) box.min.z = Math.min(box.min.z, floor);
  const reach = box
    .clone()
    .expandByScalar(Math.max(1.5 * box.getSize(new THREE.Vector3()).length(), 0.5));
  for (const actor of actors.filter(({ recording }) =>
    ["ok", "invalid"].includes(recording.status),
  )) {
    for (let eighth = 1; eighth <= 8; eighth++)
      box.union(actor.boundsAt((actor.recording.duration * eighth) / 8).intersect(reach));
  }
  return { box, floor };
}

function gridTexture(squares) {
  const canvas = make("canvas", { width: 128, height: 128 });
  const context = canvas.getContext("2d");
  context.fillStyle = themeColour("floor");
  context.fillRect(0, 0, 128, 128);
  Object.assign(context, { strokeStyle: themeColour("faint"), globalAlpha: 0.3, lineWidth: 3 });
  context.strokeRect(0, 0, 128, 128);
  const texture = new THREE.CanvasTexture(canvas);
  texture.repeat.set(squares, squares);
  return Object.assign(texture, {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    anisotropy: 8,
  });
}

export class Stage {
  magnification = 1;
  showsContacts = false;
  showsForces = true;
  isOverlaid = false;
  #panes = [];
  #scenery = new THREE.Group();
  #scene = new THREE.Scene();
  #sun = new THREE.DirectionalLight("#ffffff", 0.55);
  #isQueued = false;

  // `context` is the canvas's WebGL.
  constructor(canvas, context, captions, state) {
    Object.assign(this, { canvas, captions, state });
    this.renderer = new THREE.WebGLRenderer({ canvas, context });
    this.renderer.shadowMap.enabled = true;
    this.renderer.shadowMap.type = THREE.PCFSoftShadowMap;
    this.orbit = new Orbit(canvas, () => this.redraw());
    const sky = new THREE.HemisphereLight("#ffffff", "#667080", 0.72);
    sky.position.set(0, 0, 1);
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(1024, 1024);
    this.#scene.add(sky, this.#sun, this.#sun.target, this.#scenery);
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  get #actors() {
    return this.#panes.flat().map(({ actor }) => actor);
  }

  rebuild() {
    for (const actor of this.#actors) {
      this.#scene.remove(actor.root);
      actor.dispose();
    }
    this.#panes = panesFor(this.state.recorded, this.isOverlaid, (run) => this.state.colourOf(run));
    for (const actor of this.#actors) this.#scene.add(actor.root);
    const { box, floor } = boundsOfAction(this.#actors);
    this.box = box;
    this.typicalForce = typicalForce(this.state.recorded.map((run) => run.recording));
    this.#setScenery(floor);
    const caption = ({ label, actor }) =>
      make("p", {}, swatch(actor.colour), label, actor.isGhost ? " (ghost)" : "");
    const notice =
      this.state.selected.length > 0
        ? "This run was not recorded. Its command, above, records it."
        : "Select a run.";
    const panes = this.#panes.map((pane) => make("div", {}, pane.map(caption)));
    this.captions.replaceChildren(
      ...(panes.length > 0 ? panes : [make("div", { class: "notice" }, notice)]),
    );
    this.redraw();
  }

  // The grid's squares are a power of ten wide.
  #setScenery(floor) {
    for (const piece of [...this.#scenery.children]) {
      this.#scenery.remove(piece);
      piece.geometry.dispose();
      piece.material.map?.dispose();
      piece.material.dispose();
    }
    const centre = this.box.getCenter(new THREE.Vector3());
    const size = this.box.getSize(new THREE.Vector3()).length();
    this.#sun.target.position.copy(centre);
    this.#sun.position.set(-0.6, -1.6, 2.6).multiplyScalar(size).add(centre);
    Object.assign(this.#sun.shadow.camera, {
      left: -size,
      right: size,
      top: size,
      bottom: -size,
      near: size,
      far: 8 * size,
    }).updateProjectionMatrix();
    if (floor === undefined) return;
    const square = 10 ** Math.round(Math.log10(size / 6));
    const plane = (material) =>
      new THREE.Mesh(new THREE.PlaneBufferGeometry(200 * square, 200 * square), material);
    const shade = Object.assign(
      plane(new THREE.ShadowMaterial({ opacity: 0.22, depthWrite: false })),
      { receiveShadow: true },
    );
    // The ground writes no depth, so that a body that sinks into it can still be seen.
    const ground = plane(new THREE.MeshBasicMaterial({ map: gridTexture(200), depthWrite: false }));
    ground.renderOrder = -1;
    this.#scenery.add(ground, shade);
    this.#scenery.position.set(
      square * Math.round(centre.x / square),
      square * Math.round(centre.y / square),
      floor,
    );
  }

  redraw() {
    if (this.#isQueued) return;
    this.#isQueued = true;
    requestAnimationFrame(() => {
      this.#isQueued = false;
      this.#draw();
    });
  }

  // Returns the number of columns of panes that shows the scene largest.
  #columnsFor(count, width, height) {
    const { x, y, z } = this.box.getSize(new THREE.Vector3());
    const across = Math.hypot(x, y);
    const scaleWith = (columns) =>
      Math.min(width / columns / across, height / Math.ceil(count / columns) / (z + across / 3));
    return Array.from({ length: count }, (_, index) => count - index).reduce((best, columns) =>
      scaleWith(columns) > 1.15 * scaleWith(best) ? columns : best,
    );
  }

  // The marks are at the bodies' true poses, so a magnified view has none.
  #mark({ marks, isGhost }) {
    marks.clear();
    if (isGhost || this.magnification !== 1) return;
    const size = 0.1 * this.orbit.radius * Math.min(this.orbit.zoom, 1);
    if (this.showsContacts) marks.addContacts(this.state.time, size);
    if (this.showsForces) marks.addForces(this.state.time, 3 * size, this.typicalForce);
  }

  #draw() {
    const { renderer, canvas, state } = this;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (
      canvas.width !== Math.floor(width * devicePixelRatio) ||
      canvas.height !== Math.floor(height * devicePixelRatio)
    )
      renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    const count = Math.max(this.#panes.length, 1);
    const columns = this.#columnsFor(count, width, height);
    const [paneWidth, paneHeight] = [width / columns, height / Math.ceil(count / columns)];
    this.captions.style.gridTemplateColumns = `repeat(${columns}, 1fr)`;
    const distance = this.orbit.aim(this.box, paneWidth / paneHeight);
    this.#scene.fog ??= new THREE.Fog(0);
    Object.assign(this.#scene.fog, {
      near: distance + 2 * this.orbit.radius,
      far: 2 * distance + 10 * this.orbit.radius,
    }).color.set(themeColour("stage"));
    renderer.setClearColor(themeColour("stage"));
    renderer.setScissorTest(false);
    renderer.clear();
    renderer.setScissorTest(true);
    this.#panes.forEach((pane, index) => {
      for (const actor of this.#actors)
        actor.root.visible = pane.some((one) => one.actor === actor);
      for (const { actor } of pane) {
        actor.pose(state.time, this.magnification);
        this.#mark(actor);
      }
      const area = [
        (index % columns) * paneWidth,
        height - (Math.floor(index / columns) + 1) * paneHeight,
        paneWidth,
        paneHeight,
      ];
      renderer.setViewport(...area);
      renderer.setScissor(...area);
      renderer.render(this.#scene, this.orbit.camera);
    });
  }
}
