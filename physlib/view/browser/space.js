// A 3D panel's camera. Each 3D mark is flattened to a 2D one, which is then drawn as usual.

const LIGHT = [0.36, -0.48, 0.8];
const LOWEST = 0.03; // rad. The eye looks at the middle of the box, so this keeps it above the floor.
const UNTURNED = { turn: 0, tilt: 0, zoom: 1 };

/** The scene's camera, turned by the reader's `orbit`. `see` leaves its answer in x, y and scale. */
class Camera {
  constructor({ azimuth, elevation, zoom, distance }, orbit, box) {
    const turn = azimuth + orbit.turn;
    orbit.tilt = Math.max(Math.min(0, LOWEST - elevation), Math.min(1.55 - elevation, orbit.tilt));
    const tilt = elevation + orbit.tilt;
    [this.cos, this.sin] = [Math.cos(turn), Math.sin(turn)];
    [this.cosTilt, this.sinTilt] = [Math.cos(tilt), Math.sin(tilt)];
    this.aspect = box.width / box.height;
    this.distance = distance;
    this.lens = (zoom * orbit.zoom * distance) / Math.max(this.aspect, 1);
    this.x = this.y = this.scale = 0.5;
  }

  /** x and y are fractions of the panel, and scale is the nearness: how many panel widths one unit is there. */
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
  for (const name of ["color_index", "fill_index"]) {
    flat[name] &&= parts.map(({ index }) => entryOf(mark, mark[name], frame, index));
  }
  flat.shadow = mark.lit && parts.map((part) => shadowOf(part.corners));
  return flat;
}

/** The nearness of the nearest solid thing in each of a panel's pixels, or 0. */
class DepthLayer {
  constructor(width, height) {
    Object.assign(this, { width, height, nearest: new Float32Array(width * height) });
  }

  wiped() {
    this.nearest.fill(0);
    return this;
  }

  /** The runs of pixels [left, row, length] where a ball shows, or null if all of it does. See `hidden` in space.py. */
  runsOf({ x, y, radius, nearness }, lens) {
    const { width, height, nearest } = this;
    const [left, right] = [Math.max(0, Math.floor(x - radius - 1)), Math.min(width, Math.ceil(x + radius + 1))];
    const runs = [];
    let whole = true;
    for (let row = Math.max(0, Math.floor(y - radius - 1)); row < Math.min(height, y + radius + 1); row++) {
      let start = left;
      for (let column = left; column < right; column++) {
        const there = nearest[row * width + column];
        if (there <= nearness) continue;
        const room = radius ** 2 - (row + 0.5 - y) ** 2 - (column + 0.5 - x) ** 2;
        if (room > 0 && there * (1 - Math.sqrt(room) / (lens * width)) <= nearness) continue;
        if (column > start) runs.push([start, row, column - start]);
        [start, whole] = [column + 1, false];
      }
      if (right > start) runs.push([start, row, right - start]);
    }
    return whole ? null : runs;
  }
}

/** The discs of all these marks, from far to near, in pixels from the box's top left. */
function ballsOf(pen, box, marks, now) {
  const [{ camera }, balls] = [box, []];
  for (const mark of marks) {
    const [{ points }, frame] = [mark, frameAt(mark.time, now)];
    for (let index = 0, at = 3 * frame * points.shape[1]; index < points.shape[1]; index++, at += 3) {
      camera.see(points[at], points[at + 1], points[at + 2]);
      const [x, y, nearness] = [camera.x * box.width, (1 - camera.y) * box.height, camera.scale];
      const radius = mark.radii ? entryOf(mark, mark.radii, frame, index) * nearness * box.width : mark.size * pen.zoom;
      if (Number.isFinite(x + y + radius)) balls.push({ x, y, radius, nearness, mark, frame, index });
    }
  }
  return balls.sort((a, b) => a.nearness - b.nearness);
}

/** A space's discs, each clipped to where nothing in `depth` hides it. */
function drawBalls(pen, box, marks, now, depth) {
  for (const ball of ballsOf(pen, box, marks, now)) {
    const { x, y, radius, mark, frame, index } = ball;
    const runs = depth?.runsOf(ball, box.camera.lens);
    if (runs?.length === 0) continue;
    if (runs) {
      pen.context.save();
      pen.context.beginPath();
      for (const [left, row, length] of runs) pen.context.rect(box.left + left, box.top + row, length, 1);
      pen.context.clip();
    }
    pen.disc([box.left + x, box.top + y], radius, inkOf(mark, "color", frame, index), mark.opacity);
    if (mark.outline) pen.stroke(inkOf(mark, "outline", frame, index));
    if (runs) pen.context.restore();
  }
}

/** Offer to reset the camera, in the corner of the first space, once it has been moved. */
function offerReset(surface, orbit, boxes) {
  const [button, box] = [surface.querySelector(".physlib-reset-view"), boxes.find(({ camera }) => camera)];
  button.hidden = !box || Object.keys(UNTURNED).every((name) => Math.abs(orbit[name] - UNTURNED[name]) < 1e-9);
  if (!button.hidden) Object.assign(button.style, { left: `${box.left}px`, top: `${box.bottom}px` });
}

/** Drag, or W A S D with + and −, to turn a player's camera, and 0 to reset it. Returns the handler for keys. */
function addOrbit(surface, orbit, changed) {
  const reset = () => {
    Object.assign(orbit, UNTURNED);
    surface.parentNode.focus({ preventScroll: true }); // since the button is about to go
    changed();
  };
  surface.append(element("button", { className: "physlib-reset-view", hidden: true, onclick: reset }, "Reset view"));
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
  const actionOf = (key) => (key === "0" ? reset : keys[key] && (() => move(...keys[key])));
  return (key) => surface.classList.contains("physlib-orbit") && actionOf(key);
}
