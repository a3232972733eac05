// Points that the reader drags on a picture. Each is a button, so the arrow keys move it too.
// A handle is drawn where the scene says that its object is, which the pointer may have left behind.

const GRIP = 26; // a handle's radius, in pixels
// Four arrowheads round an empty middle, so that even a billiard ball shows whole.
const ARROWS = `<svg viewBox="-26 -26 52 52" aria-hidden="true">
  <path d="M17-5l7 5-7 5zM-17-5l-7 5 7 5zM-5 17l5 7 5-7zM-5-17l5-7 5 7z"/></svg>`;

class Handles {
  /** `report` gets a handle's name and its new place, in the panel's own units. */
  constructor(surface, report) {
    Object.assign(this, { surface, report, handles: [], buttons: [], held: -1, offset: [0, 0], box: null });
    const where = (event) => {
      const frame = surface.getBoundingClientRect();
      const zoom = surface.clientWidth / frame.width;
      return [(event.clientX - frame.left) * zoom, (event.clientY - frame.top) * zoom];
    };
    const follow = (event) => this.move(this.held, ...where(event).map((value, axis) => value + this.offset[axis]));
    // A press on a handle takes it as it lies. One elsewhere on the panel brings the nearest there.
    surface.addEventListener("pointerdown", (event) => {
      const [[x, y], box] = [where(event), this.box];
      if (event.button || !this.handles.length || event.target.matches("button:not(.physlib-handle)")) return;
      const distances = this.buttons.map(({ spot }) => Math.hypot(spot[0] - x, spot[1] - y));
      const isOnIt = Math.min(...distances) <= GRIP;
      if (!isOnIt && (x < box.left || x > box.left + box.width || y < box.top || y > box.bottom)) return;
      this.held = distances.indexOf(Math.min(...distances));
      const { spot } = this.buttons[this.held];
      this.offset = isOnIt ? [spot[0] - x, spot[1] - y] : [0, 0];
      surface.setPointerCapture(event.pointerId);
      event.preventDefault();
      this.buttons[this.held].focus({ preventScroll: true });
      if (!isOnIt) follow(event);
    });
    surface.addEventListener("pointermove", (event) => this.held < 0 || follow(event));
    surface.addEventListener("lostpointercapture", () => {
      this.held = -1;
      this.movedAt = -Infinity;
    });
  }

  /** Put the handles where a scene has them. */
  show({ handles, panel, origin, across, up }, boxes) {
    if (handles.length !== this.buttons.length) {
      this.buttons.forEach((button) => button.remove());
      this.buttons = handles.map((_, index) => this.makeButton(index));
      this.held = -1;
    }
    this.isAnswered ||= handles !== this.handles;
    Object.assign(this, { handles, origin, across, up, box: boxes[panel] });
    this.surface.classList.toggle("physlib-draggable", handles.length > 0);
    handles.forEach(({ name, x, y }, index) => {
      const button = this.buttons[index];
      button.title = button.ariaLabel = `${name.replaceAll("_", " ")}: drag it, or use the arrow keys`;
      button.spot = [this.box.left + x * this.box.width, this.box.bottom - y * this.box.height];
      Object.assign(button.style, { left: `${button.spot[0]}px`, top: `${button.spot[1]}px` });
    });
  }

  makeButton(index) {
    const button = element("button", { className: "physlib-handle", innerHTML: ARROWS });
    button.onkeydown = (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!way) return;
      event.preventDefault();
      // Quick presses add up, however far behind the scene is.
      const isAhead = this.asked?.index === index && (!this.isAnswered || performance.now() - this.movedAt < 300);
      const [[x, y], pixels] = [isAhead ? this.asked.spot : button.spot, event.shiftKey ? 0.25 : 4];
      this.move(index, x + way[0] * pixels, y + way[1] * pixels);
    };
    this.surface.append(button);
    return button;
  }

  /** Ask for a handle's object to be moved to a pixel. */
  move(index, x, y) {
    const { left, bottom, width, height } = this.box;
    const [u, v] = [(x - left) / width, (bottom - y) / height].map((share) => Math.max(0, Math.min(1, share)));
    this.asked = { index, spot: [left + u * width, bottom - v * height] };
    Object.assign(this, { movedAt: performance.now(), isAnswered: false });
    this.report(this.handles[index].name, [0, 1].map((i) => this.origin[i] + u * this.across[i] + v * this.up[i]));
  }
}
