// The line to the kernel: requests and their answers, and whether anyone is still there.

const PATIENCE = 2000; // ms for which a request may go unanswered before the board says so
const GONE = "The kernel has stopped, so this table is out of date. Run the cell again, or reload the page: the game is kept.";
const BUSY = "Waiting for the kernel …";

class Line {
  /** `onSilence` gets the reason why the kernel does not answer, or "" while it does. */
  constructor(model, onSilence) {
    Object.assign(this, { model, onSilence, waiting: new Map() });
    this.receive = ({ id, ...answer }) => {
      this.waiting.get(id)?.resolve(answer);
      this.waiting.delete(id);
      this.check();
    };
    model.on("msg:custom", this.receive);
    model.widget_manager.get_model(model.get("name")).then((widget) => (this.widget = widget));
    this.timer = setInterval(() => this.check(), 500);
  }

  get isGone() {
    const kernel = this.model.widget_manager.kernel;
    const isCut = kernel && (kernel.connectionStatus !== "connected" || kernel.status === "dead");
    return Boolean(isCut || (this.widget && !this.widget.comm_live));
  }

  check() {
    const isLate = [...this.waiting.values()].some(({ since }) => performance.now() - since > PATIENCE);
    this.onSilence(this.isGone ? GONE : isLate ? BUSY : "");
  }

  ask(request) {
    const id = Math.random();
    return new Promise((resolve) => {
      this.waiting.set(id, { resolve, since: performance.now() });
      if (this.widget?.comm_live !== false) this.model.send({ id, request });
    });
  }

  close() {
    clearInterval(this.timer);
    this.model.off("msg:custom", this.receive);
  }
}

/** The game is kept in this tab's storage. A page or a kernel that comes later takes it up. */
function keepOrResume({ key, kernel, saved, isNew, phase }, resume) {
  const [name, keeper] = [`physlib-match-${key}`, `${kernel} ${performance.timeOrigin}`];
  const kept = JSON.parse(sessionStorage.getItem(name));
  if (isNew && kept && kept.keeper !== keeper) resume(kept.saved);
  else if (phase === "over") sessionStorage.removeItem(name);
  else if (!isNew) sessionStorage.setItem(name, JSON.stringify({ keeper, saved }));
}
