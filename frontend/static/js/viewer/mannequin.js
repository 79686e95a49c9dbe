// An artist's mannequin, hung on whichever landmarks a skeleton has.

import * as THREE from "three";

const ADULT_LEG_M = 0.84; // the sizes below are for a leg of this length, hip to ankle
const BALL = new THREE.SphereGeometry(1, 20, 14);

/** A closed solid along Y from 0 to 1, through these radii. */
function turned(...radii) {
  const outline = radii.map((radius, index) => new THREE.Vector2(radius, index / (radii.length - 1)));
  const smooth = new THREE.SplineCurve(outline).getPoints(18);
  return new THREE.LatheGeometry([new THREE.Vector2(0, 0), ...smooth, new THREE.Vector2(0, 1)], 20);
}

const MUSCLE = turned(0.82, 1, 0.96, 0.8, 0.62);
const CALF = turned(0.8, 1, 0.86, 0.6, 0.5);
const TRUNK = turned(0.62, 0.8, 0.76, 0.7, 0.72, 0.83, 0.94, 1, 0.95, 0.34);
const ROD = turned(1, 0.9, 1);

// From, to, shape, half width and half depth. A part takes the colour of the landmark at its end.
const LIMBS = [
  ["hip", "knee", MUSCLE, 0.069],
  ["knee", "ankle", CALF, 0.052],
  ["shoulder", "elbow", MUSCLE, 0.043],
  ["elbow", "wrist", CALF, 0.037],
];
const JOINTS = { hip: 0.06, knee: 0.046, ankle: 0.032, shoulder: 0.048, elbow: 0.032, wrist: 0.022 };

const middle = (a, b) => a && b && a.clone().lerp(b, 0.5);
const between = (a, b) => a && b && a.clone().sub(b);

export class Mannequin {
  group = new THREE.Group();
  isSeeThrough = false;
  #parts = new Map();
  #legM = null;

  /** `at` holds the known landmarks; those in `unsure` were inferred, and are drawn faint. */
  pose(at, unsure) {
    this.unsure = unsure;
    for (const part of this.#parts.values()) part.visible = false;
    this.#measure(at);
    const hipLine = between(at.left_hip, at.right_hip);
    this.#trunk(at, hipLine);
    for (const side of ["left", "right"]) {
      const name = (part) => `${side}_${part}`;
      for (const [from, to, shape, radius] of LIMBS) this.#span(name(`${from}-${to}`), name(to), shape, at[name(from)], at[name(to)], radius);
      for (const [joint, radius] of Object.entries(JOINTS)) this.#ball(name(joint), at[name(joint)], radius);
      this.#hand(name("hand"), at[name("elbow")], at[name("wrist")], at[name("hand")], hipLine);
      this.#foot(name("foot"), at[name("ankle")], at[name("heel")], at[name("foot")], hipLine);
    }
  }

  paint(colourOf) {
    this.colourOf = colourOf;
    for (const part of this.#parts.values()) part.material.color.set(colourOf(part.userData.landmark));
  }

  /** A child is slimmer than an adult. Averaged, so that noise does not make the figure pulse. */
  #measure({ left_hip: hip, left_knee: knee, left_ankle: ankle }) {
    if (!hip || !knee || !ankle) return;
    const legM = hip.distanceTo(knee) + knee.distanceTo(ankle);
    this.#legM = THREE.MathUtils.lerp(this.#legM ?? legM, legM, 0.02);
  }

  get #size() {
    return THREE.MathUtils.clamp((this.#legM ?? ADULT_LEG_M) / ADULT_LEG_M, 0.4, 1.15);
  }

  #trunk(at, hipLine) {
    const hips = middle(at.left_hip, at.right_hip) ?? at.pelvis;
    const shoulders = middle(at.left_shoulder, at.right_shoulder) ?? at.neck;
    if (hipLine) this.#span("hips", "pelvis", BALL, at.left_hip.clone().lerp(at.right_hip, -0.18), at.left_hip.clone().lerp(at.right_hip, 1.18), Math.min(0.085, 0.45 * hipLine.length()));
    if (!hips || !shoulders) return;
    const across = between(at.left_shoulder, at.right_shoulder) ?? hipLine;
    const collar = hips.clone().lerp(shoulders, 1.11);
    this.#span("trunk", "spine", TRUNK, hips.clone().lerp(shoulders, -0.04), collar, 0.16, 0.105, across);
    if (!at.head) this.unsure.add("head").add("neck");
    // Rigs put "head" anywhere from the skull's base to its crown, so it gives only the direction.
    const up = between(at.head ?? collar, hips.clone().lerp(shoulders, 0.6)).setLength(this.#size);
    const above = (metres) => collar.clone().addScaledVector(up, metres);
    this.#span("throat", "neck", ROD, above(-0.03), above(0.07), 0.04);
    this.#span("skull", "head", BALL, above(0.025), above(0.25), 0.077, 0.09, across);
  }

  #hand(name, elbow, wrist, hand, across) {
    const along = between(hand, wrist) ?? between(wrist, elbow);
    if (along) this.#span(name, name, BALL, wrist, along.setLength(0.14 * this.#size).add(wrist), 0.019, 0.036, across);
  }

  #foot(name, ankle, heel, toes, across) {
    if (!ankle || !toes) return;
    const back = heel?.clone().lerp(ankle, 0.15) ?? ankle.clone().lerp(toes, -0.3).setY(ankle.y - 0.025 * this.#size);
    this.#span(name, name, BALL, back, back.clone().lerp(toes, 1.15), 0.043, 0.033, across);
  }

  #ball(name, centre, radius) {
    if (!centre) return;
    const part = this.#part(name, name, BALL);
    part.position.copy(centre);
    part.scale.setScalar(radius * this.#size);
  }

  /** Stretches a shape from one point to another, with its width along `across`. */
  #span(key, landmark, shape, from, to, halfWidth, halfDepth = halfWidth, across = null) {
    if (!from || !to || from.equals(to)) return;
    const part = this.#part(key, landmark, shape);
    const y = between(to, from).normalize();
    const z = new THREE.Vector3().crossVectors(across ?? new THREE.Vector3(0.6, 0.1, 0.8), y).normalize();
    part.quaternion.setFromRotationMatrix(new THREE.Matrix4().makeBasis(y.clone().cross(z), y, z));
    const isBall = shape === BALL; // centred, and two long
    part.position.copy(isBall ? middle(from, to) : from);
    part.scale.set(halfWidth * this.#size, from.distanceTo(to) / (isBall ? 2 : 1), halfDepth * this.#size);
  }

  #part(key, landmark, shape) {
    if (!this.#parts.has(key)) {
      const material = new THREE.MeshPhongMaterial({ color: this.colourOf(landmark), shininess: 24, transparent: true });
      const part = Object.assign(new THREE.Mesh(shape, material), { castShadow: true, userData: { landmark } });
      this.#parts.set(key, part);
      this.group.add(part);
    }
    const part = this.#parts.get(key);
    part.visible = true;
    part.material.opacity = this.isSeeThrough || this.unsure.has(landmark) ? 0.35 : 1;
    return part;
  }
}
