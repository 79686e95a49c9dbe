// Light, and an endless floor that fades into the distance.

import * as THREE from "three";
import { element } from "../dom.js";
import { colour } from "../theme.js";

const UP = new THREE.Vector3(0, 1, 0);
const FLOOR_M = 24;
const TILE_M = 0.5;

export class Scenery {
  constructor(scene) {
    this.sun = Object.assign(new THREE.DirectionalLight("white", 1.3), { castShadow: true });
    this.sun.shadow.radius = 2.5;
    this.sun.shadow.mapSize.set(1024, 1024);
    Object.assign(this.sun.shadow.camera, { left: -4, right: 4, top: 4, bottom: -4 });
    this.lamp = new THREE.DirectionalLight("white", 1); // moves with the camera, so no side is dark

    const plane = new THREE.PlaneGeometry(FLOOR_M, FLOOR_M, 6, 6).rotateX(-Math.PI / 2);
    this.tiles = new THREE.MeshBasicMaterial({ map: tileTexture(), transparent: true, depthWrite: false });
    const shadows = new THREE.Mesh(plane, new THREE.ShadowMaterial({ opacity: 0.2, fog: false, depthWrite: false }));
    shadows.receiveShadow = true;
    this.floor = new THREE.Group().add(new THREE.Mesh(plane, this.tiles), shadows);
    this.floor.renderOrder = -1;

    this.fog = scene.fog = new THREE.Fog();
    const sky = new THREE.HemisphereLight("white", "#8d9492", 1.7);
    scene.add(sky, this.sun, this.sun.target, this.lamp, this.lamp.target, this.floor);
  }

  applyTheme() {
    this.fog.color.set(colour("--stage"));
    this.tiles.color.set(colour("--stage-grid"));
  }

  surround(target, eye) {
    this.floor.position.set(Math.round(target.x), 0, Math.round(target.z)); // by whole tiles, unseen
    // From over the viewer's left shoulder, so that the shadow falls behind the figure.
    this.sun.position.subVectors(eye, target).setY(0).setLength(3.5).applyAxisAngle(UP, -1).setY(7).add(target);
    this.lamp.position.copy(eye);
    for (const light of [this.sun, this.lamp]) light.target.position.copy(target);
    const distance = eye.distanceTo(target);
    Object.assign(this.fog, { near: distance + 0.5, far: distance + 9 });
  }
}

function tileTexture() {
  const canvas = element("canvas", { width: 128, height: 128 });
  const pen = canvas.getContext("2d");
  pen.fillStyle = "#ffffff30";
  pen.fillRect(0, 0, 128, 128);
  Object.assign(pen, { strokeStyle: "white", lineWidth: 2 });
  pen.strokeRect(0, 0, 128, 128);
  const texture = new THREE.CanvasTexture(canvas);
  Object.assign(texture, { wrapS: THREE.RepeatWrapping, wrapT: THREE.RepeatWrapping, anisotropy: 4 });
  texture.repeat.setScalar(FLOOR_M / TILE_M);
  return texture;
}
