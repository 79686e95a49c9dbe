// One sensor's bodies in 3D.

import * as THREE from "three";
import { Viewer } from "../viewer/viewer.js";

const UP = new THREE.Vector3(0, 1, 0);
const FOOT_M = 0.03;
const SETTLING = 0.05; // how much of the way to the lowest foot the floor moves in a frame

export class Stage {
  constructor(element) {
    Object.assign(this, { viewer: new Viewer(element), figures: new Map(), labels: new Map() });
  }

  /** Only the newest frame is posed, once for each screen refresh. */
  show(frame, status) {
    this.next = [frame, status];
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      if (this.next) this.#pose(...this.next);
    });
  }

  /** By body id. */
  label(labels) {
    this.labels = labels;
    for (const [id, { body }] of this.figures) body.setLabel(labels.get(id) ?? "");
  }

  clear() {
    this.next = null;
    this.#keepOnly([]);
  }

  #pose({ bodies, floor }, { skeleton, clean }) {
    this.#keepOnly(bodies.map(({ id }) => id));
    for (const { id, positions, confidence } of bodies) {
      if (!this.figures.has(id)) {
        this.figures.set(id, { body: this.viewer.addBody(skeleton, { label: this.labels.get(id) }) });
        this.viewer.look("angled");
      }
      const figure = this.figures.get(id);
      const points = positions.map((point, joint) => (confidence?.[joint] === 0 || point.includes(null) ? [NaN, NaN, NaN] : point));
      figure.body.pose(floor?.[1] > 0 ? levelled(points, floor) : points, confidence);
      if (!clean && !floor) standOnFloor(figure, points);
    }
  }

  #keepOnly(ids) {
    for (const [id, { body }] of this.figures) {
      if (ids.includes(id)) continue;
      this.viewer.removeBody(body);
      this.figures.delete(id);
    }
  }
}

/** Takes out the sensor's tilt and height. */
function levelled(points, [a, b, c, heightM]) {
  const turn = new THREE.Quaternion().setFromUnitVectors(new THREE.Vector3(a, b, c).normalize(), UP);
  return points.map((point) => new THREE.Vector3(...point).applyQuaternion(turn).addScaledVector(UP, heightM).toArray());
}

/** For a sensor that does not know where the floor is. */
function standOnFloor(figure, points) {
  const lowestM = Math.min(...points.map(([, y]) => y).filter(Number.isFinite));
  if (!Number.isFinite(lowestM)) return;
  figure.floorM ??= lowestM;
  figure.floorM += SETTLING * (lowestM - figure.floorM);
  figure.body.group.position.y = FOOT_M - figure.floorM;
}
