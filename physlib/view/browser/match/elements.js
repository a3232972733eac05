// Making elements. Words always reach the page as text nodes.

function html(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function svg(tag, attributes = {}, ...children) {
  const made = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...children);
  return made;
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Where a pointer is, in the units of an SVG element. */
function pointIn(element, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM().inverse());
  return [x, y];
}

/** `begin` gets each press, and returns what to call as that pointer moves, or nothing. */
function onDrag(element, begin) {
  let follow = null;
  element.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary || !(follow = begin(event))) return;
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
    element.focus({ preventScroll: true });
    follow(event);
  });
  element.addEventListener("pointermove", (event) => event.isPrimary && follow?.(event));
  element.addEventListener("lostpointercapture", () => (follow = null));
}

/** `act` gets each arrow key's direction on the screen, and whether Shift is down. */
function onArrow(element, act) {
  element.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    act(ARROWS[event.key], event.shiftKey);
  });
}
