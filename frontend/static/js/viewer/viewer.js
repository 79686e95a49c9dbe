// The 3D stage: bodies and a camera that follows them. It draws only when something on it has changed.

import { OrbitControls } from "orbit-controls";
import * as THREE from "three";
import { element } from "../dom.js";
import { onThemeChange } from "../theme.js";
import { Body } from "./body.js";
import { Scenery } from "./scenery.js";

const UP = new THREE.Vector3(0, 1, 0);
const FIELD_DEG = 30;
const ADULT_M = 1.7;
const FOLLOW_S = 0.15; // the camera's lag, which hides the pelvis's sway
// Degrees round from the body's front towards its left, and above the horizon.
const VIEWS = { angled: [58, 12], side: [90, 3], front: [0, 5], above: [90, 80] };

export class Viewer {
  /** `stage` is an element of class "stage". */
  constructor(stage, { follow = true, view = "angled" } = {}) {
    Object.assign(this, { stage, follow, bodies: new Set(), wantedView: view });
    this.scene = new THREE.Scene();
    this.camera = new THREE.PerspectiveCamera(FIELD_DEG, 1, 0.1, 100);
    this.camera.position.set(4, 2, 4);
    try {
      this.renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
    } catch {
      stage.append(element("p", { className: "empty muted" }, "The 3D view needs WebGL, which this browser has switched off."));
      return;
    }
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = true;
    Object.assign(this.renderer.domElement, { role: "img", ariaLabel: "3D view of the motion" });
    stage.append(this.renderer.domElement);
    this.scenery = new Scenery(this.scene);
    this.#addControls();
    this.#applyTheme();
    onThemeChange(() => this.#applyTheme());
    new ResizeObserver(() => this.#resize()).observe(stage);
  }

  /** `skeleton` is `Skeleton.to_json()`. See Body for the options. */
  addBody(skeleton, options = {}) {
    const body = new Body(skeleton, options, () => this.redraw());
    this.bodies.add(body);
    this.scene.add(body.group);
    this.stage.append(body.tag);
    return body;
  }

  removeBody(body) {
    this.bodies.delete(body);
    body.dispose();
    this.redraw();
  }

  /** Frames the bodies from one of VIEWS. */
  look(view) {
    this.wantedView = view;
    this.redraw();
  }

  /** The nearest of a body's joints under a pointer event, by name. */
  jointAt(body, event) {
    const box = this.stage.getBoundingClientRect();
    const pointer = new THREE.Vector2(event.clientX - box.left, event.clientY - box.top);
    const gaps = body.points.map((point) => this.#onScreen(body.group.localToWorld(point.clone())).distanceTo(pointer));
    const nearest = Math.min(...gaps.filter(Number.isFinite));
    return nearest < 14 ? body.skeleton.joints[gaps.indexOf(nearest)] : null;
  }

  redraw() {
    if (!this.renderer || this.request) return;
    this.request = requestAnimationFrame((nowMs) => {
      this.request = null;
      this.#render(nowMs);
    });
  }

  #addControls() {
    const canvas = this.renderer.domElement;
    this.controls = new OrbitControls(this.camera, canvas);
    Object.assign(this.controls, { enableZoom: false, minDistance: 0.6, maxDistance: 25, maxPolarAngle: Math.PI / 2 + 0.1 });
    this.controls.target.set(0, 0.9, 0);
    this.controls.update();
    this.controls.addEventListener("change", () => this.redraw());
    // The wheel and a vertical swipe scroll the page, until the person takes hold of the view.
    canvas.style.touchAction = "pan-y";
    canvas.addEventListener("pointerdown", () => (this.controls.enableZoom = true), { capture: true });
    canvas.addEventListener("pointerleave", () => (this.controls.enableZoom = false));
  }

  #applyTheme() {
    this.scenery.applyTheme();
    for (const body of this.bodies) body.paint(body.colours);
    this.redraw();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.stage;
    if (!width || !height) return;
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.redraw();
  }

  #render(nowMs) {
    const shown = [...this.bodies].filter((body) => body.group.visible);
    if (shown.length && this.wantedView && this.stage.clientWidth) this.#frame(shown);
    else if (shown.length && this.follow) this.#track(shown, (nowMs - this.renderedMs) / 1000);
    this.renderedMs = nowMs;

    this.scenery.surround(this.controls.target, this.camera.position);
    this.renderer.render(this.scene, this.camera);
    for (const body of this.bodies) body.placeTag((point) => this.#onScreen(point));
  }

  #frame(bodies) {
    const bounds = bodies.reduce((box, body) => box.union(body.bounds()), new THREE.Box3());
    const [round, above] = VIEWS[this.wantedView].map(THREE.MathUtils.degToRad);
    // Room for a whole adult, even if this frame shows only part of one. Markers that stand for
    // no landmark may be on one limb, and must be large enough to click.
    bounds.min.y = Math.min(bounds.min.y, 0);
    if (bodies.some((body) => Object.keys(body.skeleton.landmarks).length)) bounds.max.y = Math.max(bounds.max.y, ADULT_M);
    const size = bounds.getSize(new THREE.Vector3());
    const extent = Math.max(size.y + 0.5, (Math.hypot(size.x, size.z) + 0.7) / this.camera.aspect);
    const distance = extent / 2 / Math.tan(THREE.MathUtils.degToRad(FIELD_DEG / 2));
    const away = bodies[0].forward().applyAxisAngle(UP, round).multiplyScalar(Math.cos(above)).setY(Math.sin(above));
    bounds.getCenter(this.controls.target);
    this.camera.position.copy(this.controls.target).addScaledVector(away, distance);
    this.wantedView = null;
    this.controls.update();
  }

  #track(bodies, elapsedS) {
    const centre = bodies.reduce((sum, body) => sum.add(body.centre()), new THREE.Vector3()).divideScalar(bodies.length);
    const step = centre.sub(this.controls.target).setY(0);
    if (step.length() < 0.002) return;
    if (step.length() < 1) step.multiplyScalar(1 - Math.exp(-elapsedS / FOLLOW_S)); // further is a seek: cut
    this.controls.target.add(step);
    this.camera.position.add(step);
    this.redraw();
  }

  #onScreen(point) {
    const { x, y } = point.project(this.camera);
    return new THREE.Vector2(((1 + x) / 2) * this.stage.clientWidth, ((1 - y) / 2) * this.stage.clientHeight);
  }
}
