// The table, the balls, the cue and the predicted paths, in the kernel's own coordinates.

const SWING = 0.25; // s for the cue to reach the ball
const FALL = 0.2; // s for a ball to vanish into a pocket

const polyline = (points, attributes) => svg("polyline", { points: points.join(" "), ...attributes });
const disc = ([cx, cy], r, attributes) => svg("circle", { cx, cy, r, ...attributes });

class TableView {
  constructor() {
    this.layers = Object.fromEntries(["table", "zone", "holes", "paths", "balls", "cue"].map((name) => [name, svg("g")]));
    this.world = svg("g", {}, ...Object.values(this.layers));
    this.element = svg("svg", { class: "match-table", tabindex: 0, role: "application" }, this.world);
    this.element.ariaLabel = "The table. Left and right aim, up and down set the power, and Enter shoots.";
  }

  /** On a narrow screen the table stands upright. Either matrix undoes itself. */
  get matrix() {
    return this.upright ? "matrix(1 0 0 -1 0 0)" : "matrix(0 1 1 0 0 0)";
  }

  /** A direction on the screen, as one on the table. */
  fromScreen([x, y]) {
    return this.upright ? [x, -y] : [y, x];
  }

  get unitsPerPixel() {
    const { a, b } = this.world.getScreenCTM();
    return 1 / Math.hypot(a, b);
  }

  turn(upright) {
    this.upright = upright;
    if (!this.table) return;
    const { size, rail } = this.table;
    const [across, along] = size.map((side) => side + 2 * rail);
    const box = upright ? [-rail, rail - along, across, along] : [-rail, -rail, along, across];
    set(this.element, { viewBox: box.join(" ") });
    set(this.world, { transform: this.matrix });
    this.world.querySelectorAll(".match-face").forEach((face) => set(face, { transform: this.matrix }));
  }

  show({ table, balls, placeLimit, phase }) {
    this.table = table;
    this.drawTable(table);
    this.drawZone(placeLimit);
    this.colors = balls.map(({ color }) => color);
    this.balls = balls.map((ball) => this.makeBall(ball));
    this.spots = [0, 1, 2].map(() => disc([0, 0], 0, { fill: "#b3261e" }));
    this.balls[0].append(...this.spots);
    if (phase === "aiming" && balls[1].number) this.balls[1].append(disc([0, 0], 1.45 * table.radius, { class: "match-target" }));
    if (placeLimit) this.balls[0].append(this.makeGrip());
    this.layers.balls.replaceChildren(...this.balls);
    balls.forEach(({ at }, index) => this.put(index, at));
    this.layers.cue.replaceChildren(...(phase === "over" || phase === "stuck" ? [] : [this.makeCue()]));
    this.drawPaths();
    this.turn(this.upright);
  }

  drawTable({ size: [width, length], rail, cushion, outline, diamonds, holes, colors }) {
    const frame = (margin, fill, rx) =>
      svg("rect", { x: -margin, y: -margin, width: width + 2 * margin, height: length + 2 * margin, rx, fill });
    this.layers.table.replaceChildren(
      frame(rail, colors.wood, 0.7 * rail),
      frame(1.15 * cushion, "#0005", 0),
      frame(cushion, colors.cushion, 0),
      svg("polygon", { points: outline.join(" "), fill: colors.cloth }),
      ...diamonds.map((at) => disc(at, 0.06 * rail, { fill: "#f3ead8" })),
    );
    this.layers.holes.replaceChildren(...holes.map(([x, y, radius]) => disc([x, y], radius, { class: "match-hole" })));
  }

  /** Where the cue ball may go, if that is less than the whole table. */
  drawZone(limit) {
    const [[width, length], y] = [this.table.size, limit * this.table.perMetre];
    this.layers.zone.replaceChildren();
    if (!limit || y > length - 1) return;
    const line = polyline([[0, y], [width, y]], { class: "match-string" });
    this.layers.zone.append(svg("rect", { width, height: y, fill: "#ffffff14" }), line);
  }

  makeBall({ color, number }) {
    const r = this.table.radius;
    const face = svg("g", { class: "match-face" }, disc([0.15 * r, 0.2 * r], r, { fill: "#0005" }));
    face.append(disc([0, 0], r, { fill: number > 8 ? "#fff" : color }));
    if (number > 8) {
      const [x, y] = [0.8 * r, 0.6 * r];
      face.append(svg("path", { d: `M${-x} ${-y}H${x}A${r} ${r} 0 0 1 ${x} ${y}H${-x}A${r} ${r} 0 0 1 ${-x} ${-y}`, fill: color }));
    }
    face.append(disc([-0.4 * r, -0.45 * r], 0.28 * r, { fill: "#fff5" }));
    if (number) {
      const fill = [1, 5, 6, 9].includes(number) ? "#10151a" : "#fff";
      face.append(svg("text", { y: 0.5 * r, "font-size": 1.4 * r, fill }, String(number)));
    }
    return svg("g", { class: "match-ball" }, face);
  }

  /** A ring that says the cue ball may be moved, and lets the keyboard move it. */
  makeGrip() {
    const grip = disc([0, 0], 2.2 * this.table.radius, { class: "match-grip", tabindex: 0, role: "application" });
    grip.ariaLabel = "The cue ball, in hand. Drag it, or use the arrow keys.";
    onArrow(grip, (way, finely) => this.onNudge(this.fromScreen(way), finely));
    return grip;
  }

  /** It lies along −x, with its tip at the origin. */
  makeCue() {
    const { cueLength, radius } = this.table;
    const half = (share) => radius * (0.24 + 0.3 * share);
    const part = (from, to, fill) => {
      const corners = [[from, 1], [to, 1], [to, -1], [from, -1]].map(([share, side]) => [-share * cueLength, side * half(share)]);
      return svg("polygon", { points: corners.join(" "), fill });
    };
    const parts = [[0, 0.007, "#5aa7d8"], [0.007, 0.022, "#fff"], [0.022, 0.52, "#e9c995"], [0.52, 0.53, "#ddd"], [0.53, 1, "#33201a"]];
    return svg("g", { class: "match-cue" }, ...parts.map((each) => part(...each)));
  }

  put(index, [x, y], scale = 1) {
    set(this.balls[index], { transform: `translate(${x} ${y}) scale(${scale})` });
  }

  /** The cue behind a ball. It is drawn back for more power, and `swung` brings it to the ball. */
  holdCue([x, y], { direction, cue_speed, side, elevation }, swung = 0) {
    const r = this.table.radius;
    const gap = r * (1 + (0.5 + 0.55 * cue_speed) * (1 - swung));
    const aimed = `translate(${x} ${y}) rotate(${(direction * 180) / Math.PI})`;
    set(this.layers.cue, { opacity: 1, transform: `${aimed} translate(${-gap} ${-side * r}) scale(${Math.cos(elevation)} 1)` });
  }

  drawPaths(paths, candidates = []) {
    const faint = candidates.map(({ approach, after = [] }) => polyline([...approach, ...after], { class: "match-candidate" }));
    this.layers.paths.replaceChildren(...faint);
    if (!paths) return;
    const { approach, after, struck, ball, foul } = paths;
    const ring = (points, attributes) => disc(points.at(-1), this.table.radius, attributes);
    const lines = svg("g", { class: foul ? "match-paths match-foul" : "match-paths" });
    if (struck) {
      const look = { class: "match-struck", style: `stroke: color-mix(in srgb, ${this.colors[ball]} 60%, white)` };
      lines.append(polyline(struck, look), ring(struck, look));
      lines.append(polyline(after, { class: "match-after" }), ring(after, { class: "match-after" }));
    }
    lines.append(polyline(approach, { class: "match-approach" }), ring(approach, { class: "match-approach" }));
    this.layers.paths.append(lines);
  }

  /** A shot, some seconds after the cue began to move. */
  drawMoment({ time, tracks, spots, drops }, stroke, seconds) {
    const now = Math.max(seconds - SWING, 0);
    this.holdCue(tracks[0][0], stroke, Math.min(seconds / SWING, 1) ** 2);
    set(this.layers.cue, { opacity: clamp(1.5 - 4 * now, 0, 1) });
    const frame = time.findLastIndex((each) => each <= now);
    const next = Math.min(frame + 1, time.length - 1);
    const share = clamp((now - time[frame]) / (time[next] - time[frame] || 1), 0, 1);
    tracks.forEach((track, index) => {
      const at = track[frame].map((part, axis) => part + share * (track[next][axis] - part));
      this.put(index, at, clamp(1 - (now - (drops[index] ?? Infinity)) / FALL, 0, 1));
    });
    const r = this.table.radius;
    spots[frame].forEach(([x, y], index) => set(this.spots[index], { cx: 0.8 * r * x, cy: 0.8 * r * y, r: 0.18 * r }));
  }
}
