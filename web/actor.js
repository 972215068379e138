// One recording as three.js objects, posed at any time.
import { ContactMarks } from "./contact_marks.js";
import { framesAround } from "./recording.js";

const SHAPE = { plane: 1, sphere: 3, capsule: 4, ellipsoid: 5, cylinder: 6, box: 7, cone: 9 };
const SIDES = 32;

function meshGeometry(points, triangles) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(points, 3));
  geometry.setIndex(triangles);
  return geometry;
}

function capsuleGeometry(radius, half) {
  const outline = [];
  for (const end of [-1, 1]) {
    for (let step = 0; step <= 8; step++) {
      const angle = (Math.PI / 2) * (step / 8 + (end - 1) / 2);
      outline.push(
        new THREE.Vector2(
          Math.max(radius * Math.cos(angle), 0),
          radius * Math.sin(angle) + end * half,
        ),
      );
    }
  }
  return new THREE.LatheBufferGeometry(outline, SIDES);
}

// The axis of a round shape is y in three.js, but z in a replay.
function geometryOf({ t: type, s: [x, y, z], v: points, i: triangles }) {
  const upright = (geometry) => geometry.rotateX(Math.PI / 2);
  const ball = () => upright(new THREE.SphereBufferGeometry(1, SIDES, SIDES / 2));
  if (type === SHAPE.box) return new THREE.BoxBufferGeometry(2 * x, 2 * y, 2 * z);
  if (type === SHAPE.sphere) return ball().scale(x, x, x);
  if (type === SHAPE.ellipsoid) return ball().scale(x, y, z);
  if (type === SHAPE.capsule) return upright(capsuleGeometry(x, y));
  if (type === SHAPE.cylinder) return upright(new THREE.CylinderBufferGeometry(x, x, 2 * y, SIDES));
  if (type === SHAPE.cone) return upright(new THREE.ConeBufferGeometry(x, 2 * y, SIDES));
  const faceted = meshGeometry(points, triangles).scale(x, y, z).toNonIndexed();
  faceted.computeVertexNormals();
  return faceted;
}

export class Actor {
  root = new THREE.Group();
  bodies = [];
  #geometries = new Map();
  #materials = [];

  constructor(recording, colour, isGhost) {
    Object.assign(this, { recording, colour, isGhost, marks: new ContactMarks(recording) });
    this.floor = recording.shapes.find((shape) => shape.t === SHAPE.plane)?.x[2];
    const look = isGhost ? { transparent: true, opacity: 0.28, depthWrite: false } : {};
    const surface = (color) =>
      this.#own(
        new THREE.MeshStandardMaterial({
          color,
          roughness: 0.75,
          metalness: 0,
          side: THREE.DoubleSide,
          ...look,
        }),
      );
    // Neighbours differ in shade, so that a stack reads as separate boxes.
    this.shades = [0, 0.07, -0.05].map((lighter) =>
      surface(new THREE.Color(colour).offsetHSL(0, 0, lighter)),
    );
    this.still = surface("#98a2b0");
    this.edges = this.#own(
      new THREE.LineBasicMaterial({
        color: isGhost ? colour : "#10151c",
        transparent: true,
        opacity: isGhost ? 0.95 : 0.3,
      }),
    );
    for (let body = 0; body < recording.bodies; body++) this.bodies.push(new THREE.Group());
    for (const body of [...this.bodies, this.marks.root]) this.root.add(body);
    for (const shape of recording.shapes) {
      if (shape.t !== SHAPE.plane && (shape.b >= 0 || !isGhost)) this.#addShape(shape);
    }
    if (recording.particles) this.#addCloth(recording.particles);
  }

  #own(material) {
    this.#materials.push(material);
    return material;
  }

  #addShape(shape) {
    const key = shape.v && shape.m === undefined ? shape : `${shape.t} ${shape.s} ${shape.m}`;
    if (!this.#geometries.has(key)) {
      const geometry = geometryOf(shape);
      this.#geometries.set(key, [geometry, new THREE.EdgesGeometry(geometry, 35)]);
    }
    const [geometry, outline] = this.#geometries.get(key);
    const mesh = new THREE.Mesh(geometry, shape.b < 0 ? this.still : this.shades[shape.b % 3]);
    mesh.position.fromArray(shape.x);
    mesh.quaternion.fromArray(shape.x, 3).normalize();
    Object.assign(mesh, { castShadow: !this.isGhost, receiveShadow: shape.b < 0 });
    if (outline.attributes.position.count > 0 && this.recording.shapes.length < 1000)
      mesh.add(new THREE.LineSegments(outline, this.edges));
    (this.bodies[shape.b] ?? this.root).add(mesh);
  }

  #addCloth({ count, tris, radius }) {
    this.cloth = meshGeometry(new Float32Array(3 * count), tris?.length > 0 ? tris : null);
    this.#geometries.set("cloth", [this.cloth]);
    const dots = () =>
      new THREE.Points(
        this.cloth,
        this.#own(new THREE.PointsMaterial({ color: this.colour, size: 4 * (radius ?? 0.005) })),
      );
    const sheet = tris?.length > 0 ? new THREE.Mesh(this.cloth, this.shades[0]) : dots();
    this.root.add(Object.assign(sheet, { castShadow: !this.isGhost, frustumCulled: false }));
  }

  // Each body's translation and rotation since the start are multiplied by `magnification`.
  pose(time, magnification = 1) {
    const [first, second, share] = framesAround(this.recording, time);
    const poses = this.recording.poses();
    const [point, turn] = [new THREE.Vector3(), new THREE.Quaternion()];
    this.bodies.forEach(({ position, quaternion, children }, body) => {
      const at = (frame) => 7 * (frame * this.bodies.length + body);
      position.fromArray(poses, at(first)).lerp(point.fromArray(poses, at(second)), share);
      quaternion
        .fromArray(poses, at(first) + 3)
        .slerp(turn.fromArray(poses, at(second) + 3), share);
      const isAsleep = this.recording.awake?.[first][body] === 0;
      for (const mesh of children) mesh.material = isAsleep ? this.still : this.shades[body % 3];
      if (magnification === 1) return;
      position.lerp(point.fromArray(poses, at(0)), 1 - magnification);
      quaternion
        .copy(turn.fromArray(poses, at(0) + 3).slerp(quaternion, magnification))
        .normalize();
    });
    if (!this.cloth) return;
    const points = this.recording.points();
    const { position } = this.cloth.attributes;
    const { length } = position.array;
    for (let index = 0; index < length; index++) {
      const now =
        (1 - share) * points[first * length + index] + share * points[second * length + index];
      position.array[index] = points[index] + magnification * (now - points[index]);
    }
    position.needsUpdate = true;
    this.cloth.computeVertexNormals();
  }

  // Returns the bounding box of the bodies and the cloth at `time`.
  boundsAt(time) {
    this.pose(time);
    this.root.updateMatrixWorld(true);
    const box = new THREE.Box3();
    for (const body of this.bodies) box.expandByObject(body);
    return this.cloth
      ? box.union(new THREE.Box3().setFromBufferAttribute(this.cloth.attributes.position))
      : box;
  }

  dispose() {
    this.marks.dispose();
    for (const thing of [...this.#geometries.values(), this.#materials].flat()) thing.dispose();
  }
}
