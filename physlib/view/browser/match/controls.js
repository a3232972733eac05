// The tip diagram, the sliders, and a button that repeats while it is held.

const MISCUE = 0.5; // radii from the centre, past which the tip would slip

/** The cue ball as the player sees it, with a dot where the tip will strike. */
class TipDiagram {
  constructor(onMove) {
    this.dot = disc([0, 0], 0.17, { fill: "#d3291c" });
    this.ball = svg(
      "svg",
      { class: "match-tip", viewBox: "-1.04 -1.04 2.08 2.08", tabindex: 0, role: "application" },
      disc([0, 0], 1, { fill: "#fdfcf6", stroke: "#8a939c", "stroke-width": 0.04 }),
      svg("path", { d: "M-1 0H1M0 -1V1", stroke: "#c5ccd3", "stroke-width": 0.02 }),
      disc([0, 0], MISCUE, { fill: "none", stroke: "#8a939c", "stroke-width": 0.02, "stroke-dasharray": 0.06 }),
      this.dot,
    );
    this.ball.ariaLabel = "Where the tip strikes. Drag the dot, or use the arrow keys.";
    this.words = html("output");
    this.element = html("div", { className: "match-setting" }, html("span", {}, "tip ", this.words), this.ball);
    const move = (side, height) => {
      const shrink = Math.min(1, MISCUE / Math.hypot(side, height));
      [side, height] = [side, height].map((part) => Math.round(20 * part * shrink) / 20);
      if (Math.hypot(side, height) > MISCUE) return move(0.95 * side, 0.95 * height);
      onMove({ side, height });
    };
    onDrag(this.ball, () => (event) => {
      const [x, y] = pointIn(this.ball, event).map((part) => (Math.abs(part) < 0.08 ? 0 : part)); // a finger can find the centre
      move(x, -y);
    });
    onArrow(this.ball, ([x, y]) => move(this.side + 0.05 * x, this.height - 0.05 * y));
  }

  show({ side, height }) {
    Object.assign(this, { side, height });
    set(this.dot, { cx: side, cy: -height });
    const word = (value, positive, negative) => (value ? [value > 0 ? positive : negative] : []);
    this.words.value = [...word(height, "top", "low"), ...word(side, "right", "left")].join(" ") || "centre";
  }
}

class Slider {
  constructor(name, limits, unit, onMove) {
    this.unit = unit;
    this.input = html("input", { type: "range", ariaLabel: name, ...limits });
    this.input.oninput = () => onMove(this.input.valueAsNumber);
    this.words = html("output");
    const heading = html("span", {}, `${name} `, this.words);
    this.element = html("div", { className: `match-setting match-${name}` }, heading, this.input);
  }

  show(value) {
    this.input.value = value;
    this.words.value = `${value.toFixed(this.input.step < 1 ? 1 : 0)}${this.unit}`;
  }
}

function button(words, className, act) {
  // The second click of a double click is never meant: what is under it may have changed.
  return html("button", { className, onclick: (event) => event.detail > 1 || act() }, words);
}

function repeatingButton(words, label, act) {
  const made = html("button", { className: "match-turn", title: label, ariaLabel: label }, words);
  let timer = 0;
  const repeat = (delay) => {
    if (made.disabled || !made.isConnected) return;
    act();
    timer = setTimeout(repeat, delay, 60);
  };
  made.onpointerdown = (event) => event.button || (clearTimeout(timer), repeat(400));
  made.onpointerup = made.onpointerleave = made.onpointercancel = () => clearTimeout(timer);
  made.onclick = (event) => event.pointerType || event.detail || act(); // from the keyboard
  made.oncontextmenu = (event) => event.preventDefault(); // which a long touch would open
  return made;
}
