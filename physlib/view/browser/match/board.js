// A match's board. It holds the stroke that a person is setting up; the kernel holds the game.

const NARROW = 620; // px, under which the table stands upright
const THINKING = 2; // s for which an opponent's plan is shown
const FINGER = 22; // px from the cue ball's centre, within which a touch takes hold of it
const DEGREE = Math.PI / 180;
const POWER = { min: 0.2, max: 7, step: 0.1 }; // m/s

class Board {
  constructor(model, holder) {
    this.model = model;
    this.isGone = false;
    this.table = new TableView();
    this.root = html("div", { className: "physlib-match" }, this.build());
    this.root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys
    holder.append(this.root);
    this.listenToTable();
    this.line = new Line(model, (reason) => this.markStale(reason));
    this.sizer = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));
    this.sizer.observe(this.root);
    this.update = () => this.show(model.get("shown"));
    model.on("change:shown", this.update);
    this.fit();
    this.update();
  }

  build() {
    const part = (name, ...children) => html("div", { className: `match-${name}` }, ...children);
    this.sides = part("sides");
    for (const name of ["news", "task", "warning", "error", "forecast", "stale", "question"]) this[name] = part(name);
    this.tip = new TipDiagram((tip) => this.adjust(tip));
    this.power = new Slider("power", POWER, " m/s", (cue_speed) => this.adjust({ cue_speed }));
    this.elevation = new Slider("elevation", { min: 0, max: 80, step: 5 }, "°", (angle) => this.adjust({ elevation: angle * DEGREE }));
    this.settings = part("settings", this.tip.element, this.power.element, this.elevation.element);
    this.turners = [
      repeatingButton("↺", "Aim left", () => this.turn(0.1)),
      repeatingButton("↻", "Aim right", () => this.turn(-0.1)),
    ];
    // Each button keeps a place of its own, so that a late or second click meets nothing new.
    this.call = button("", "match-call", () => this.declare());
    this.skip = button("Skip", "match-skip", () => this.ask("go on"));
    this.shoot = button("Shoot", "match-shoot", () => this.play());
    this.opponent = html("select", { onchange: () => this.ask("oppose", { against: this.opponent.value }) });
    this.restart = button("New game", "", () => this.askBeforeStarting());
    this.help = html("div", { className: "match-help", hidden: true });
    const rules = button("Rules", "", () => {
      this.help.hidden = !this.help.hidden;
      rules.ariaExpanded = !this.help.hidden;
      this.help.scrollIntoView({ block: "nearest" });
    });
    const menu = [html("label", {}, "Against ", this.opponent), this.restart, rules];
    return part(
      "grid",
      this.sides,
      html("div", { className: "match-words", role: "status" }, this.news, this.task, this.warning, this.error),
      part("picture", this.table.element, this.question, this.stale),
      this.forecast,
      this.settings,
      part("actions", ...this.turners, this.call, this.skip, this.shoot),
      part("menu", ...menu),
      this.help,
    );
  }

  fit() {
    const narrow = this.root.clientWidth > 0 && this.root.clientWidth < NARROW;
    this.root.classList.toggle("match-narrow", narrow);
    this.table.turn(narrow);
  }

  async ask(what, details = {}) {
    const { result, error } = await this.line.ask({ do: what, step: this.shown.step, ...details });
    if (error) this.error.textContent = error;
    return result;
  }

  // What the kernel sends

  show(shown) {
    const isNextStep = shown.step !== this.shown?.step;
    this.shown = shown;
    this.showWords(shown);
    keepOrResume(shown, (saved) => this.ask("resume", saved));
    if (isNextStep) this.beginStep(shown);
  }

  showWords({ sides, news, task, help, opponents, saved }) {
    const side = ({ name, score, fouls, color, active }) =>
      html(
        "div",
        { className: active ? "match-active" : "" },
        html("b", {}, ...(color ? [html("i", { style: `background: ${color}` })] : []), name),
        html("span", {}, score, ...(fouls ? [", ", html("em", {}, fouls)] : [])),
      );
    this.sides.replaceChildren(...sides.map(side));
    this.news.textContent = news;
    this.task.textContent = task;
    const topic = ([title, lines]) => [html("b", {}, title), html("ul", {}, ...lines.map((line) => html("li", {}, line)))];
    this.help.replaceChildren(...Object.entries(help).flatMap(topic));
    if (!this.opponent.length) this.opponent.append(...opponents.map((name) => new Option(name)));
    this.opponent.value = saved.against;
  }

  beginStep(shown) {
    const { phase, balls, clip } = shown;
    this.root.dataset.phase = phase;
    this.error.textContent = shown.error ?? "";
    this.warning.textContent = shown.warning;
    this.forecast.textContent = "";
    this.stroke = { ...shown.stroke, call: "" };
    [this.cueBall, this.target] = [balls[0].at, balls[1]?.at];
    this.isPlayed = false;
    this.keepingFocus(() => {
      this.table.show(shown);
      this.showControls();
    });
    cancelAnimationFrame(this.frame);
    if (phase === "aiming") this.predict();
    if (phase === "thinking") {
      this.table.drawPaths(shown.paths, shown.candidates);
      this.animate(THINKING, () => {});
    }
    if (phase === "moving") this.animate(SWING + clip.time.at(-1) + 0.4, (seconds) => this.table.drawMoment(clip, shown.stroke, seconds));
  }

  /** Draw for a time (s), and then ask for what comes next. */
  animate(duration, draw) {
    const start = performance.now();
    const tick = () => {
      const seconds = (performance.now() - start) / 1000;
      draw(seconds);
      if (seconds < duration) this.frame = requestAnimationFrame(tick);
      else this.ask("go on");
    };
    tick();
  }

  /** If a change takes away what has the keyboard, the table gets it. */
  keepingFocus(change) {
    const focused = this.root.contains(document.activeElement) && document.activeElement;
    change();
    const isLost = focused && (!focused.isConnected || focused.disabled || focused.closest("[inert]"));
    if (isLost) this.table.element.focus({ preventScroll: true });
  }

  markStale(reason) {
    if (reason === this.stale.textContent) return;
    this.stale.textContent = reason;
    this.root.classList.toggle("match-faded", Boolean(reason));
    this.isGone = this.opponent.disabled = this.restart.disabled = reason === GONE;
    this.showControls();
  }

  // Setting up a stroke

  get canAim() {
    return this.shown.phase === "aiming" && !this.isPlayed && !this.question.firstChild && !this.isGone;
  }

  showControls() {
    const { stroke, canAim, shown } = this;
    this.tip.show(stroke);
    this.power.show(stroke.cue_speed);
    this.elevation.show(stroke.elevation / DEGREE);
    this.table.put(0, this.cueBall);
    this.table.holdCue(this.cueBall, stroke);
    this.settings.inert = !canAim;
    for (const each of [...this.turners, this.call, this.shoot]) each.disabled = !canAim;
    this.skip.disabled = ["aiming", "over"].includes(shown.phase) || this.isGone;
    this.skip.textContent = shown.phase === "stuck" ? "Retry" : "Skip";
    this.call.textContent = { "push out": "Push out", "hand back": "Hand back" }[shown.call] ?? "";
    this.call.ariaPressed = shown.call === "push out" ? Boolean(stroke.call) : null;
  }

  adjust(changes) {
    if (!this.canAim) return;
    this.stroke = { ...this.stroke, ...changes };
    this.showControls();
    this.predict();
  }

  /** One question at a time, so that a fast drag builds no queue. */
  async predict() {
    if (this.isPredicting) return;
    this.isPredicting = true;
    const { stroke } = this;
    const { step } = this.shown;
    const paths = await this.ask("aim", { stroke });
    this.isPredicting = false;
    if (step === this.shown.step) {
      this.table.drawPaths(paths);
      this.forecast.textContent = paths?.foul ?? "";
      if (paths) this.error.textContent = "";
    }
    if (stroke !== this.stroke && this.shown.phase === "aiming") this.predict();
  }

  aimAt(point, changes = {}) {
    if (!this.canAim) return;
    this.target = point;
    this.adjust({ direction: Math.atan2(point[1] - this.cueBall[1], point[0] - this.cueBall[0]), ...changes });
  }

  turn(degrees) {
    const [[x, y], angle] = [this.cueBall, this.stroke.direction + degrees * DEGREE];
    const distance = Math.hypot(this.target[0] - x, this.target[1] - y) || 1;
    this.aimAt([x + distance * Math.cos(angle), y + distance * Math.sin(angle)]);
  }

  /** Move a ball in hand as near to a point as it may go. The cue stays aimed at the same spot. */
  place([x, y]) {
    if (!this.canAim) return;
    const { table, balls, placeLimit } = this.shown;
    const margin = table.radius + 1;
    const farthest = Math.min(table.size[1] - margin, placeLimit * table.perMetre - 1);
    const spot = [clamp(x, margin, table.size[0] - margin), clamp(y, margin, farthest)];
    if (balls.slice(1).some(({ at }) => Math.hypot(at[0] - spot[0], at[1] - spot[1]) < 2 * margin)) return;
    this.cueBall = spot;
    this.aimAt(this.target, { place: spot.map((part) => part / table.perMetre) });
  }

  listenToTable() {
    const { element, world } = this.table;
    onDrag(element, (press) => {
      if (!this.canAim) return null;
      const [start, ball] = [pointIn(world, press), this.cueBall];
      const distance = Math.hypot(start[0] - ball[0], start[1] - ball[1]);
      const reach = Math.max(2.2 * this.table.table.radius, press.pointerType === "touch" ? FINGER * this.table.unitsPerPixel : 0);
      const isOnBall = this.shown.placeLimit && distance < reach;
      if (!isOnBall) return (event) => this.aimAt(pointIn(world, event));
      // The ball moves as far as the pointer does, so a click alone leaves it where it is.
      return (event) => event === press || this.place(pointIn(world, event).map((part, axis) => ball[axis] + part - start[axis]));
    });
    this.table.onNudge = (way, finely) => {
      const distance = this.table.table.perMetre * (finely ? 0.002 : 0.02);
      this.place(this.cueBall.map((part, axis) => part + distance * way[axis]));
    };
    onArrow(element, ([x, y], finely) => {
      if (x) this.turn(-x * (finely ? 0.05 : 1));
      else this.adjust({ cue_speed: clamp(this.stroke.cue_speed - y * POWER.step, POWER.min, POWER.max) });
    });
    element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.repeat && !event.shiftKey && !event.ctrlKey && !event.metaKey) this.play();
    });
  }

  // Playing

  async play(stroke = this.stroke) {
    if (!this.canAim) return;
    const { step } = this.shown;
    this.isPlayed = true;
    this.keepingFocus(() => this.showControls());
    await this.ask("shoot", { stroke });
    if (this.error.textContent && step === this.shown.step) {
      this.isPlayed = false;
      this.showControls();
    }
  }

  declare() {
    const { call } = this.shown;
    if (call === "hand back") this.play({ cue_speed: 0, direction: 0, call });
    else this.adjust({ call: this.stroke.call ? "" : call });
  }

  askBeforeStarting() {
    const close = () => {
      this.keepingFocus(() => this.question.replaceChildren());
      this.showControls();
    };
    const start = (name) => button(`New ${name}`, "", () => (close(), this.ask("start", { name })));
    const keep = button(this.shown.atStake ? "Keep playing" : "Cancel", "", close);
    const words = this.shown.atStake ? "Give up this game, and start another?" : "Which game?";
    this.question.replaceChildren(html("b", {}, words), ...this.shown.games.map(start), keep);
    this.question.onkeydown = (event) => event.key === "Escape" && close();
    this.showControls();
    keep.focus();
  }

  destroy() {
    cancelAnimationFrame(this.frame);
    this.sizer.disconnect();
    this.line.close();
    this.model.off("change:shown", this.update);
  }
}

export default {
  render({ model, el }) {
    const board = new Board(model, el);
    return () => board.destroy();
  },
};
