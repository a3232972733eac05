// A 3D panel's camera. Each 3D mark is flattened to a 2D one, which is then drawn as usual.

const LIGHT = [0.36, -0.48, 0.8];

/** The scene's camera, turned by the reader's `orbit`. `see` leaves its answer in x, y and scale. */
class Camera {
  constructor({ azimuth, elevation, zoom, distance }, orbit, box) {
    const turn = azimuth + orbit.turn;
    const tilt = Math.max(-1.55, Math.min(1.55, elevation + orbit.tilt));
    orbit.tilt = tilt - elevation;
    [this.cos, this.sin] = [Math.cos(turn), Math.sin(turn)];
    [this.cosTilt, this.sinTilt] = [Math.cos(tilt), Math.sin(tilt)];
    this.aspect = box.width / box.height;
    this.distance = distance;
    this.lens = (zoom * orbit.zoom * distance) / Math.max(this.aspect, 1);
    this.x = this.y = this.scale = 0.5;
  }

  /** x and y are fractions of the panel, and scale is how many panel widths one unit is there. */
  see(x, y, z) {
    const towards = x * this.cos + y * this.sin;
    const depth = this.distance - towards * this.cosTilt - z * this.sinTilt;
    this.scale = depth > 0.2 ? this.lens / depth : NaN;
    this.x = 0.5 + (y * this.cos - x * this.sin) * this.scale;
    this.y = 0.5 + (z * this.cosTilt - towards * this.sinTilt) * this.scale * this.aspect;
  }
}

/** How dark a face is, from its first three corners. */
function shadowOf(p) {
  const [a, b] = [3, 6].map((corner) => [0, 1, 2].map((axis) => p[corner + axis] - p[axis]));
  const normal = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  const facing = normal.reduce((sum, part, axis) => sum + part * LIGHT[axis], 0);
  return 0.6 * (1 - Math.abs(facing) / (Math.hypot(...normal) + 1e-30));
}

/** The mark as the camera sees it now, with its far parts first. */
function flattened(mark, now, camera) {
  if (!camera) return mark;
  const shape = mark.points.shape;
  const whole = mark.kind === "path";
  const size = mark.points.length / (whole ? 1 : shape[0]);
  const frame = whole ? 0 : frameAt(mark.time, now);
  const solid = mark.points.subarray(frame * size, (frame + 1) * size);
  const count = shape.length > 2 ? shape[1] : 1;
  const parts = Array.from({ length: count }, (_, index) => {
    const corners = solid.subarray((index * size) / count, ((index + 1) * size) / count);
    const part = { index, corners, flat: [], scale: 0 };
    for (let at = 0; at < corners.length; at += 3) {
      camera.see(corners[at], corners[at + 1], corners[at + 2]);
      part.flat.push(camera.x, camera.y);
      part.scale += camera.scale || 0;
    }
    return part;
  }).sort((a, b) => a.scale - b.scale);
  const points = Object.assign(parts.flatMap((part) => part.flat), { shape });
  if (whole) return { ...mark, points };
  const flat = { ...mark, points, time: null, words: inFrame(mark.words, frame), color: inFrame(mark.color, frame) };
  for (const name of ["color_index", "fill_index", "outline_index"]) {
    flat[name] &&= parts.map(({ index }) => entryOf(mark, mark[name], frame, index));
  }
  flat.radii &&= parts.map(({ index, scale }) => entryOf(mark, mark.radii, frame, index) * scale);
  flat.shadow = mark.lit && parts.map((part) => shadowOf(part.corners));
  return flat;
}

/** Drag, or W A S D with + and −, to turn a player's camera. Returns the handler for keys. */
function addOrbit(surface, orbit, changed) {
  const move = (turn, tilt, zoom = 1) => {
    Object.assign(orbit, { turn: orbit.turn + turn, tilt: orbit.tilt + tilt });
    orbit.zoom = Math.max(0.3, Math.min(6, orbit.zoom * zoom));
    changed();
  };
  let last = null;
  surface.onpointerdown = (event) => {
    if (!surface.classList.contains("physlib-orbit") || event.button || event.target.matches("button")) return;
    last = event;
    surface.setPointerCapture(event.pointerId);
  };
  surface.onpointermove = (event) => {
    if (!last) return;
    move((last.clientX - event.clientX) / 150, (event.clientY - last.clientY) / 150);
    last = event;
  };
  surface.onlostpointercapture = () => (last = null);
  const keys = { a: [0.1, 0], d: [-0.1, 0], w: [0, 0.1], s: [0, -0.1], "+": [0, 0, 1.15], "-": [0, 0, 1 / 1.15] };
  return (key) => keys[key] && surface.classList.contains("physlib-orbit") && (() => move(...keys[key]));
}
