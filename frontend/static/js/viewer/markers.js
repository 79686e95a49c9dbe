// A file's own joints or markers as beads, joined by its bones if it has any.

import * as THREE from "three";
import { colour } from "../theme.js";

const BEAD = new THREE.SphereGeometry(0.016, 12, 8);
const STICK = new THREE.CylinderGeometry(0.006, 0.006, 1, 8).translate(0, 0.5, 0);
const UP = new THREE.Vector3(0, 1, 0);
const NOWHERE = new THREE.Matrix4().makeScale(0, 0, 0);

export class Markers {
  highlighted = new Set();

  constructor({ joints, bones }) {
    const many = (shape, count) =>
      Object.assign(new THREE.InstancedMesh(shape, new THREE.MeshLambertMaterial(), count), { castShadow: true, frustumCulled: false });
    Object.assign(this, { bones, beads: many(BEAD, joints.length), sticks: many(STICK, bones.length) });
    this.group = new THREE.Group().add(this.beads, this.sticks);
  }

  pose(points) {
    const matrix = new THREE.Matrix4();
    points.forEach((point, joint) => {
      const size = this.highlighted.has(joint) ? 1.9 : 1;
      this.beads.setMatrixAt(joint, Number.isFinite(point.x) ? matrix.makeScale(size, size, size).setPosition(point) : NOWHERE);
    });
    this.bones.forEach(([parent, child], bone) => {
      const along = points[child].clone().sub(points[parent]);
      const size = new THREE.Vector3(1, along.length(), 1);
      const turn = new THREE.Quaternion().setFromUnitVectors(UP, along.normalize());
      this.sticks.setMatrixAt(bone, size.y > 0 ? matrix.compose(points[parent], turn, size) : NOWHERE);
    });
    this.beads.instanceMatrix.needsUpdate = this.sticks.instanceMatrix.needsUpdate = true;
  }

  paint(colourOf) {
    for (let joint = 0; joint < this.beads.count; joint++) {
      this.beads.setColorAt(joint, new THREE.Color(this.highlighted.has(joint) ? colour("--series-3") : colourOf(joint)));
    }
    this.beads.instanceColor.needsUpdate = true;
    this.sticks.material.color.set(colour("--line-strong"));
  }

  dispose() {
    this.beads.dispose();
    this.sticks.dispose();
  }
}
