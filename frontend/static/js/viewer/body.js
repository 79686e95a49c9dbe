// One person on the stage: a figure on the landmarks, and the file's own joints or markers.

import * as THREE from "three";
import { element } from "../dom.js";
import { colour } from "../theme.js";
import { Mannequin } from "./mannequin.js";
import { Markers } from "./markers.js";

const isKnown = (point) => Number.isFinite(point?.x);

export class Body {
  /**
   * `label` floats over the head. `tint` replaces the trunk's colour, to tell bodies apart.
   * `offset` [x, y, z] moves the body. `show` is "figure", "joints" or "both".
   */
  constructor(skeleton, { label = "", tint = "--figure", offset = [0, 0, 0], show = "figure" }, changed) {
    Object.assign(this, { skeleton, tint, changed, colours: {}, landmarks: {} });
    this.points = skeleton.joints.map(() => new THREE.Vector3(NaN, NaN, NaN));
    this.mannequin = new Mannequin();
    this.markers = new Markers(skeleton);
    this.group = new THREE.Group().add(this.mannequin.group, this.markers.group);
    this.group.position.set(...offset);
    this.group.visible = false;
    this.tag = element("span", { className: "stage-label", hidden: true }, label);
    this.map(skeleton.landmarks);
    this.show(show);
  }

  /** `positions` holds x, y, z for each joint, flat or nested, null or NaN where missing. Null hides the body. */
  pose(positions, confidence = null) {
    this.last = [positions, confidence];
    const flat = Array.isArray(positions) ? positions.flat() : positions;
    this.points.forEach((point, joint) => point.set(...[0, 1, 2].map((axis) => flat?.[3 * joint + axis] ?? NaN)));
    this.group.visible = this.points.some(isKnown);
    const unsure = new Set();
    this.landmarks = {};
    for (const [name, weights] of this.weights) {
      const point = weights.reduce((sum, [joint, weight]) => sum.addScaledVector(this.points[joint], weight), new THREE.Vector3());
      if (isKnown(point)) this.landmarks[name] = point;
      if (confidence && weights.some(([joint]) => confidence[joint] < 0.75)) unsure.add(name);
    }
    if (this.mannequin.group.visible) this.mannequin.pose(this.landmarks, unsure);
    if (this.markers.group.visible) this.markers.pose(this.points);
    this.changed();
  }

  /** Colours by landmark or joint name, such as {left_knee: "--bad"}. With {} left is blue and right orange. */
  paint(colours) {
    this.colours = colours;
    const isPlain = !Object.keys(colours).length;
    const sideOf = (landmark) => (isPlain && landmark?.match(/^(left|right)_/)?.[1]) || null;
    const ofLandmark = (name) => colours[name] ?? (sideOf(name) ? `--${sideOf(name)}` : this.tint);
    this.mannequin.paint((name) => colour(ofLandmark(name)));
    this.markers.paint((joint) => {
      const [landmark] = this.weights.find(([, weights]) => weights.some(([index]) => index === joint)) ?? [];
      return colour(colours[this.skeleton.joints[joint]] ?? (sideOf(landmark) ? ofLandmark(landmark) : "--muted"));
    });
    this.changed();
  }

  /** Rebuilds the figure on another mapping: landmark -> joint -> weight. */
  map(landmarks) {
    const indexed = (weights) => Object.entries(weights).map(([joint, weight]) => [this.skeleton.joints.indexOf(joint), weight]);
    this.weights = Object.entries(landmarks).map(([name, weights]) => [name, indexed(weights)]).filter(([, weights]) => weights.length);
    this.paint(this.colours);
    if (this.last) this.pose(...this.last);
  }

  show(what) {
    if (what === "figure" && !this.weights.some(([name]) => name.endsWith("knee"))) what = "joints"; // unmapped
    this.mannequin.group.visible = what !== "joints";
    this.markers.group.visible = what !== "figure";
    this.mannequin.isSeeThrough = what === "both";
    if (this.last) this.pose(...this.last);
  }

  /** Makes these joints stand out. */
  highlight(joints) {
    this.markers.highlighted = new Set(joints.map((joint) => this.skeleton.joints.indexOf(joint)));
    this.paint(this.colours);
    if (this.last) this.pose(...this.last);
  }

  setLabel(text) {
    this.tag.textContent = text;
    this.changed();
  }

  bounds() {
    const points = this.landmarks.pelvis ? Object.values(this.landmarks) : this.points.filter(isKnown); // a marker may stray
    return new THREE.Box3().setFromPoints(points).translate(this.group.position);
  }

  centre() {
    return this.landmarks.pelvis?.clone().add(this.group.position) ?? this.bounds().getCenter(new THREE.Vector3());
  }

  /** The level direction that the body faces. */
  forward() {
    const { left_hip: left, right_hip: right } = this.landmarks;
    if (!left || !right || left.equals(right)) return new THREE.Vector3(0, 0, 1);
    return new THREE.Vector3(right.z - left.z, 0, left.x - right.x).normalize();
  }

  placeTag(onScreen) {
    this.tag.hidden = !this.group.visible || !this.tag.textContent;
    if (this.tag.hidden) return;
    const { x, y } = onScreen(this.centre().setY(this.bounds().max.y + 0.16));
    this.tag.style.transform = `translate(${x}px, ${Math.max(y, 28)}px) translate(-50%, -100%)`;
  }

  dispose() {
    this.tag.remove();
    this.group.removeFromParent();
    this.group.traverse((part) => part.material?.dispose());
    this.markers.dispose();
  }
}
