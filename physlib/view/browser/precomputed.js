// A lab with no kernel. Each of its scenes was computed beforehand, and sliders choose among them.

async function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** The numbers come as all their first bytes, then all their second, and so on. */
function interleaved(buffer) {
  const [planes, bytes] = [new Uint8Array(buffer), new Uint8Array(buffer.byteLength)];
  const count = bytes.length / 4;
  for (let at = 0; at < bytes.length; at++) bytes[at] = planes[(at & 3) * count + (at >> 2)];
  return bytes.buffer;
}

async function mount(parent, bundle) {
  const [text, numbers] = await Promise.all(bundle.split(",").map(inflate));
  const [{ scenes, controls, fixed }, buffer] = [await text.json(), interleaved(await numbers.arrayBuffer())];
  const sliders = controls.map(({ settings, start }) =>
    element("input", { type: "range", min: 0, max: settings.length - 1, value: start }),
  );
  const shown = controls.map(() => element("b"));
  const labels = controls.map(({ label }, i) => element("label", {}, label, sliders[i], shown[i]));
  const panel = element("div", { className: "physlib-settings" }, ...labels);
  if (fixed.length) panel.append(element("small", {}, `Fixed here: ${fixed.join(", ")}`));
  parent.replaceChildren(panel);
  parent.player?.destroy();
  const player = (parent.player = new Player(parent, "fill" in parent.dataset));
  panel.onkeydown = (event) => player.onKey(event);
  panel.oninput = () => {
    let index = 0;
    controls.forEach(({ settings }, i) => {
      shown[i].textContent = sliders[i].ariaValueText = settings[sliders[i].value];
      index = index * settings.length + Number(sliders[i].value);
    });
    const scene = unpack(scenes[index], buffer);
    player.show({ ...scene, pages: scene.pages?.map((page) => unpack(page, buffer)) });
  };
  panel.oninput();
}

/** The bundle in a script. A page that is opened from a folder may load scripts, but fetch nothing. */
function bundleAt(src) {
  return new Promise((resolve, reject) => {
    const script = element("script", { src, onload: () => resolve(script.bundle), onerror: reject });
    document.head.append(script);
  });
}
