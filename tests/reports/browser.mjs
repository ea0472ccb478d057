// Just enough of the DevTools protocol to drive a headless Chromium through a pipe, with no packages to install.
import { spawn } from "node:child_process";
import { once } from "node:events";

export class Browser {
  #process;
  #session;
  #lastId = 0;
  #waiting = new Map();
  #listeners = [];

  /** `profile` is an empty folder. CHROMIUM names the program if it is not `chromium` on the PATH. */
  static async start(profile) {
    const browser = new Browser(profile);
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    browser.#session = (await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await browser.send(`${domain}.enable`);
    return browser;
  }

  constructor(profile) {
    const flags = [
      "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
      "--disable-component-update", "--disable-sync", "--hide-scrollbars", "--remote-debugging-pipe",
      `--user-data-dir=${profile}`, ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
    ];
    this.#process = spawn(process.env.CHROMIUM ?? "chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.#process.on("exit", () => this.#waiting.forEach(({ reject }) => reject(new Error("Chromium has exited"))));
    let unread = "";
    this.#process.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  #receive({ id, result, error, method, params }) {
    for (const listener of this.#listeners) if (listener.method === method) listener.handle(params);
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    error ? waiting?.reject(new Error(error.message)) : waiting?.resolve(result);
  }

  send(method, params = {}) {
    const id = ++this.#lastId;
    this.#process.stdio[3].write(JSON.stringify({ id, method, params, sessionId: this.#session }) + "\0");
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  on(method, handle) {
    this.#listeners.push({ method, handle });
  }

  async open(url) {
    const loaded = new Promise((resolve) => this.on("Page.loadEventFired", resolve));
    await this.send("Page.navigate", { url });
    await loaded;
  }

  /** Runs a function in the page. */
  async call(code, ...values) {
    const expression = `(${code})(...${JSON.stringify(values)})`;
    const reply = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true, userGesture: true });
    if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
    return reply.result.value;
  }

  async view(width, scheme) {
    await this.send("Emulation.setDeviceMetricsOverride", { width, height: 900, deviceScaleFactor: 1, mobile: false });
    await this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
    await this.call(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  }

  async screenshot() {
    const { width, height } = (await this.send("Page.getLayoutMetrics")).cssContentSize;
    const clip = { x: 0, y: 0, width, height: Math.min(height, 16000), scale: 1 };
    return Buffer.from((await this.send("Page.captureScreenshot", { clip, captureBeyondViewport: true })).data, "base64");
  }

  async close() {
    if (this.#process.exitCode !== null) return;
    const exited = once(this.#process, "exit");
    this.#session = undefined;
    this.send("Browser.close").catch(() => {});
    await exited;
  }
}
