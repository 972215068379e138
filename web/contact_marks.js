// What the replay draws over the shapes: contact points, contact forces, and where bodies slipped.
import { nearestFrame } from "./recording.js";

export const MARK_COLOURS = { contact: "#e0186c", force: "#0a9b4a", slip: "#8a3ffc" };
export const SLIPPING_SPEED = 0.01; // m/s

const vectorAt = (numbers, index = 0) => new THREE.Vector3().fromArray(numbers, index);

// Returns a force that nine in ten of the recordings' contacts stay below, or 0 if there are none.
export function typicalForce(recordings) {
  const sizes = recordings
    .flatMap((recording) => recording.bodyContacts())
    .flatMap(({ forces }) => forces.map((force) => Math.hypot(...force)))
    .filter((size) => size > 0)
    .sort((a, b) => a - b);
  return sizes[Math.floor(0.9 * sizes.length)] ?? 0;
}

export class ContactMarks {
  root = new THREE.Group();
  #materials;

  constructor(recording) {
    this.recording = recording;
    const onTop = (color) => ({ color, depthTest: false, transparent: true });
    const dots = (colour, size) =>
      new THREE.PointsMaterial({ ...onTop(colour), size, sizeAttenuation: false });
    this.#materials = {
      points: dots(MARK_COLOURS.contact, 6),
      normals: new THREE.LineBasicMaterial(onTop(MARK_COLOURS.contact)),
      arrows: new THREE.MeshBasicMaterial(onTop(MARK_COLOURS.force)),
      slips: dots(MARK_COLOURS.slip, 5),
    };
  }

  clear() {
    for (const mark of [...this.root.children]) {
      this.root.remove(mark);
      mark.geometry.dispose();
    }
  }

  #add(Kind, points, material) {
    if (points.length > 0)
      this.root.add(new Kind(new THREE.BufferGeometry().setFromPoints(points), material));
  }

  // The normals are `size` long.
  addContacts(time, size) {
    const numbers = this.recording.contacts?.()[nearestFrame(this.recording, time)] ?? [];
    const [points, ends] = [[], []];
    for (let index = 0; index < numbers.length; index += 6) {
      const point = vectorAt(numbers, index);
      points.push(point);
      ends.push(
        point,
        vectorAt(numbers, index + 3)
          .multiplyScalar(size)
          .add(point),
      );
    }
    this.#add(THREE.Points, points, this.#materials.points);
    this.#add(THREE.LineSegments, ends, this.#materials.normals);
  }

  // An arrow for the force `typical` is `size` long.
  addForces(time, size, typical) {
    const frame = nearestFrame(this.recording, time);
    const slipped = [];
    for (const { points, forces, speeds } of this.recording.bodyContacts()) {
      for (let earlier = 0; earlier <= frame; earlier++) {
        if (speeds[earlier] > SLIPPING_SPEED) slipped.push(vectorAt(points[earlier]));
      }
      const force = vectorAt(forces[frame]);
      const length = (size * force.length()) / typical;
      if (length > size / 50)
        this.#addArrow(vectorAt(points[frame]), force.normalize(), length, size / 45);
    }
    this.#add(THREE.Points, slipped, this.#materials.slips);
  }

  #addArrow(start, direction, length, radius) {
    const neck = Math.max(length - 7 * radius, 0);
    const outline = [
      [radius, 0],
      [radius, neck],
      [3 * radius, neck],
      [0, length],
    ];
    const geometry = new THREE.LatheBufferGeometry(
      outline.map(([x, y]) => new THREE.Vector2(x, y)),
      10,
    );
    const arrow = new THREE.Mesh(geometry, this.#materials.arrows);
    arrow.position.copy(start);
    arrow.quaternion.setFromUnitVectors(new THREE.Vector3(0, 1, 0), direction);
    this.root.add(arrow);
  }

  dispose() {
    this.clear();
    for (const material of Object.values(this.#materials)) material.dispose();
  }
}
