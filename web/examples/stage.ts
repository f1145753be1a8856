/** What every example needs and none is about: a scene, a camera, a floor and a frame loop. */

import type { Tube } from "huygens/rope";
import * as THREE from "three";

export const scene = new THREE.Scene();
export const camera = new THREE.PerspectiveCamera(45, 1, 0.1, 600);
const renderer = new THREE.WebGLRenderer({ antialias: true });

scene.background = new THREE.Color("#0f172a");
const sun = new THREE.DirectionalLight("white", 2.5);
sun.position.set(2, 5, 4);
export const floor = new THREE.GridHelper(60, 60, "#475569", "#27344b");
scene.add(sun, new THREE.HemisphereLight("white", "#334155", 1.2), floor);
camera.position.set(0, 2.2, 7);
document.body.append(renderer.domElement);

/** Adds a solid of one colour to the scene, or to a parent. */
export function solid(
  geometry: THREE.BufferGeometry,
  color: string,
  parent: THREE.Object3D = scene,
): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color }));
  parent.add(mesh);
  return mesh;
}

/** Adds a line to the scene, and gives the array of its points' x, y and z to fill each frame. */
export function line(points: number, color = "white"): Float32Array {
  const positions = new THREE.BufferAttribute(new Float32Array(3 * points), 3);
  const drawn = new THREE.Line(
    new THREE.BufferGeometry().setAttribute("position", positions),
    new THREE.LineBasicMaterial({ color }),
  );
  drawn.frustumCulled = false;
  scene.add(drawn);
  lines.push(positions);
  return positions.array as Float32Array;
}
const lines: THREE.BufferAttribute[] = [];

/** Adds a tube's mesh to the scene, and gives the function that brings it up to date. */
export function tubeMesh(tube: Tube, color: string): () => void {
  const buffer = (): THREE.BufferAttribute =>
    new THREE.BufferAttribute(new Float32Array(3 * tube.vertices), 3);
  const [positions, normals] = [buffer(), buffer()];
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(tube.indices, 1));
  solid(geometry.setAttribute("position", positions).setAttribute("normal", normals), color).frustumCulled =
    false;
  return () => tube.readMesh(positions, normals);
}

/** Calls `act` for a click, a touch, Space or an arrow key, with −1 for the left and 1 for the right. */
export function onPress(act: (side: number) => void): void {
  renderer.domElement.addEventListener("pointerdown", ({ clientX }) =>
    act(clientX < innerWidth / 2 ? -1 : 1),
  );
  addEventListener("keydown", ({ key, repeat }) => {
    if (!repeat && [" ", "ArrowLeft", "ArrowRight"].includes(key)) act(key === "ArrowLeft" ? -1 : 1);
  });
}

/** Calls `act` with the ray under a finger or a held mouse as it moves, and with none when that lets go. */
export function onDrag(act: (ray: THREE.Ray | undefined) => void): void {
  const [canvas, caster] = [renderer.domElement, new THREE.Raycaster()];
  const aim = ({ clientX, clientY }: PointerEvent): void => {
    caster.setFromCamera(
      new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight),
      camera,
    );
    act(caster.ray);
  };
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    aim(event);
  });
  canvas.addEventListener("pointermove", (event) => canvas.hasPointerCapture(event.pointerId) && aim(event));
  canvas.addEventListener("lostpointercapture", () => act(undefined));
}

const keys = new Set<string>();
addEventListener("keydown", ({ key }) => keys.add(key));
addEventListener("keyup", ({ key }) => keys.delete(key));
addEventListener("blur", () => keys.clear());

/** Adds buttons that hold the arrow keys down, for a finger or a mouse. Each has a name for what it does. */
export function arrowPad(names: Record<"ArrowLeft" | "ArrowRight" | "ArrowUp" | "ArrowDown", string>): void {
  const pad = document.body.appendChild(Object.assign(document.createElement("div"), { className: "pad" }));
  const signs = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
  for (const key of Object.keys(signs) as (keyof typeof signs)[]) {
    const button = pad.appendChild(document.createElement("button"));
    Object.assign(button, { textContent: signs[key], ariaLabel: names[key], tabIndex: -1 });
    button.style.gridArea = key;
    button.onpointerdown = (event) => {
      event.stopPropagation();
      button.setPointerCapture(event.pointerId);
      keys.add(key);
    };
    button.onlostpointercapture = () => keys.delete(key);
    button.oncontextmenu = (event) => event.preventDefault();
  }
}

/** 1 while one key is down, and −1 while the other is. */
export const axis = (less: string, more: string): number => Number(keys.has(more)) - Number(keys.has(less));

/** Shows a hint, and calls `update` with each frame's length in seconds. */
export function run(hint: string, update: (dt: number) => void): void {
  document.body.prepend(Object.assign(document.createElement("p"), { textContent: hint }));
  let last: number | undefined;
  renderer.setAnimationLoop((now) => {
    update((now - (last ?? now)) / 1000);
    last = now;
    for (const positions of lines) positions.needsUpdate = true;
    if (camera.aspect !== innerWidth / innerHeight) {
      camera.aspect = innerWidth / innerHeight;
      // An upright screen sees as far to each side as a wide one.
      camera.zoom = Math.min(1, camera.aspect / 1.3);
      camera.updateProjectionMatrix();
      renderer.setSize(innerWidth, innerHeight);
    }
    renderer.render(scene, camera);
  });
}
