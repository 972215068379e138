// A camera that orbits a point, with z up. Dragging or the arrow keys rotate it, or pan it with
// Shift held. The wheel or + and - zoom.

export class Orbit {
  camera = new THREE.PerspectiveCamera(28);
  target = new THREE.Vector3();
  radius = 1;

  constructor(canvas, onChange) {
    this.camera.up.set(0, 0, 1);
    this.reset();
    const move = (right, down, pans) => {
      if (pans) this.#pan(right / canvas.clientHeight, down / canvas.clientHeight);
      else this.#turn(right, down);
      onChange();
    };
    const zoomBy = (factor) => {
      this.zoom = Math.min(Math.max(this.zoom * factor, 0.002), 100);
      onChange();
    };
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener(
      "pointermove",
      (event) =>
        event.buttons &&
        move(event.movementX, event.movementY, event.shiftKey || event.buttons > 1),
    );
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener(
      "wheel",
      (event) => {
        if (document.activeElement !== canvas && !event.ctrlKey) return; // The page is being scrolled.
        event.preventDefault();
        zoomBy(Math.exp(Math.sign(event.deltaY) * 0.12));
      },
      { passive: false },
    );
    canvas.addEventListener("keydown", (event) => {
      const step = {
        ArrowLeft: [-15, 0],
        ArrowRight: [15, 0],
        ArrowUp: [0, -15],
        ArrowDown: [0, 15],
      }[event.key];
      const factor = { "+": 0.85, "=": 0.85, "-": 1 / 0.85 }[event.key];
      if (!step && (!factor || event.ctrlKey)) return;
      event.preventDefault();
      if (step) move(...step, event.shiftKey);
      else zoomBy(factor);
    });
  }

  reset() {
    Object.assign(this, { azimuth: -1.05, elevation: 0.33, zoom: 1, offset: new THREE.Vector3() });
  }

  #turn(right, down) {
    this.azimuth -= 0.008 * right;
    this.elevation = Math.min(Math.max(this.elevation + 0.008 * down, -1.5), 1.5);
  }

  #pan(right, down) {
    const shift = new THREE.Vector3(-right, down, 0).applyQuaternion(this.camera.quaternion);
    this.offset.addScaledVector(shift, 2 * this.radius * this.zoom);
  }

  // Places the camera so that `box` fits a view of this aspect ratio from any direction.
  aim(box, aspect) {
    const { camera, azimuth, elevation } = this;
    const half = box.getSize(new THREE.Vector3()).multiplyScalar(0.5);
    const across = Math.hypot(half.x, half.y);
    const needed = Math.max(
      across / aspect,
      half.z * Math.cos(elevation) + across * Math.abs(Math.sin(elevation)),
    );
    this.radius = half.length();
    const distance =
      this.zoom * ((1.18 * needed) / Math.tan((camera.fov * Math.PI) / 360) + across / 2);
    box.getCenter(this.target).add(this.offset);
    camera.position.set(
      Math.cos(azimuth) * Math.cos(elevation),
      Math.sin(azimuth) * Math.cos(elevation),
      Math.sin(elevation),
    );
    camera.position.multiplyScalar(distance).add(this.target);
    camera.lookAt(this.target);
    Object.assign(camera, { aspect, near: distance / 50, far: 20 * distance + 100 * this.radius });
    camera.updateProjectionMatrix();
    return distance;
  }
}
