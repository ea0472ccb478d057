// Makes reports with the real programs, and opens them in headless Chromium.
//
//     node tests/reports/check_pages.mjs build [FOLDER]      FOLDER keeps the pages, and screenshots of them
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { Browser } from "./browser.mjs";

const [build = "build", keptFolder] = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "minolab-pages-"));
const folder = path.resolve(keptFolder ?? scratch);
const inFolder = (name) => path.join(folder, name);
const kOddName = `=1+1 </script><img src=x> "é&'`;

function run(program, line, ...more) {
  return execFileSync(path.resolve(build, program), [...line.split(" "), ...more], { cwd: folder, encoding: "utf8", stdio: "pipe" });
}
const minolab = (line, ...more) => run("minolab", line, ...more);

function makePages() {
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(inFolder("odd.toml"), `name = ${JSON.stringify(kOddName)}\n[weights]\nholes = -4\nlanding_height = -1\nrow_transitions = -1\n`);
  minolab("sweep --size 10x5 --depths 1..4 --deaths 30 --bot dellacherie --bot odd.toml --out sweep.json --report sweep.html");
  minolab("sweep --depths 1..3 --pieces 300 --out bounds.json");
  minolab("sweep --size 10x5 --depths 1 --deaths 30 --out point.json");
  minolab("endure --size 10x9 --lines 100k --out endure.json");
  minolab("endure --lines 1000 --out alive.json");
  minolab("survival --size 10x10 --method splitting --precision 0.3 --out ladder.json");
  minolab("survival --size 10x8 --method guided --precision 0.3 --out guided.json");
  minolab("train --size 4x5 --preview 0 --bot odd.toml --samples 600k --out train.json");
  minolab("analyse --board ##.......#/###..#..##/####.####. --queue TI --depth 4 --out analyse.json");
  minolab("features --bot odd.toml --board #.#......./###.###### --out features.json");
  minolab("play --bot odd.toml --garbage-every 9 --record garbage.json --report garbage.html");
  minolab("play --bot dt20 --pieces 1M --record million.json");
  minolab("arena --bot odd.toml --depths 1..3 --moves drop --games 60 --record arena.json --report arena.html");
  minolab("arena --rules tetrinet --bot ai1 --bot ai2 --bot ai3 --bot ai4 --players 4 --games 8 --record specials.json --report specials.html");
  minolab("solve --size 4x4 --preview 0 --bot odd.toml --bot dt10 --depths 1..2 --out solve.json");
  minolab("regret --size 4x6 --preview 0 --bot odd.toml --bot dt10 --widths 3,1 --samples 7,2,1 --positions 500 --out regret.json");
  minolab("report solve.json regret.json --out exact.html");
  minolab("tune --bot odd.toml --size 10x5 --generations 4 --population 20 --ablate --out tune.json");
  for (const name of ["before", "after"]) {
    run("minolab-bench", `--benchmark_filter=^(drop|clear|feature:.*holes)/.*batch:512|1024 --benchmark_min_time=0.001 --benchmark_repetitions=3 --benchmark_out=${name}.json`);
  }
  minolab("profile --rounds 2 --filter ^(last_ply|drop)/.*batch:512 --out cpu.json");
  minolab("report bounds.json point.json endure.json alive.json ladder.json guided.json train.json analyse.json features.json tune.json --out results.html");
  minolab("report million.json --out million.html");
  minolab("report after.json cpu.json --baseline before.json --out profiles.html");
  return ["sweep", "results", "garbage", "million", "profiles", "arena", "specials", "exact"];
}

/** Runs in the page. Lists text that overlaps other text, or leaves its figure. */
function layoutFaults() {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    if (frame.width === 0) continue;
    const texts = [...svg.querySelectorAll("text")].map((text) => ({ name: text.textContent, box: text.getBoundingClientRect() }));
    const fault = (what) => faults.push(`${svg.closest("figure").dataset.name}: ${what}`);
    texts.forEach(({ name, box }, i) => {
      if (box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1 || box.bottom > frame.bottom + 1) fault(`"${name}" is cut off`);
      for (const other of texts.slice(0, i)) {
        const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        if (across > 1 && down > 3) fault(`"${name}" overlaps "${other.name}"`);
      }
    });
  }
  return faults;
}

/** Runs in the page. Presses buttons, then reads the board back from the drawing. */
function replayAfter(...labels) {
  for (const label of labels) [...document.querySelectorAll(".replay button")].find((button) => button.textContent === label).click();
  const field = document.querySelector(".replay rect").getBBox();
  const rows = [];
  for (const cell of document.querySelectorAll(".replay .stack")) {
    const { x, y, width } = cell.getBBox();
    (rows[Math.floor((field.y + field.height - y) / (width + 1))] ??= Array(10).fill("."))[Math.floor((x - field.x) / (width + 1))] = "#";
  }
  return { board: rows.reverse().map((row) => row.join("")).join("/"), status: document.querySelector("output").textContent };
}

async function checkReplay(browser, page, options) {
  const played = (pieces) => JSON.parse(minolab(`play ${options} --pieces ${pieces} --json`));
  const third = await browser.call(replayAfter, "Next", "Next", "Next", "Back");
  assert.match(third.status, /^Move 3 of/);
  assert.equal(third.board, played(2).board);
  await browser.call(() => document.querySelector(".replay").focus());
  for (let i = 0; i < 28; ++i) await browser.send("Input.dispatchKeyEvent", { type: "keyDown", key: "ArrowRight" });
  assert.equal((await browser.call(replayAfter)).board, played(30).board);
  await browser.call(replayAfter, "Play");
  while ((await browser.call(replayAfter)).status.startsWith("Move 31 of")) await sleep(50);

  const result = JSON.parse(fs.readFileSync(inFolder(`${page}.json`), "utf8"));
  const last = await browser.call(replayAfter, "Pause", "Last");
  assert.equal(last.board, result.board);
  assert.ok(last.status.endsWith(`Lines so far: ${result.lines.toLocaleString("en")}.`), last.status);
}

/** The last frame shows as many cells and solid rows as the record says that the game ended with. */
async function checkMatch(browser, page) {
  const { seats } = JSON.parse(fs.readFileSync(inFolder(`${page}.json`), "utf8")).record.games[0];
  await browser.call(() => document.querySelector('.replay [data-step="Infinity"]').click());
  const shown = await browser.call(() => [".stack", ".solid"].map((kind) => document.querySelectorAll(`.replay ${kind}`).length));
  assert.deepEqual(shown, [seats.map((seat) => seat.board).join("").split("#").length - 1, seats.filter((seat) => seat.solid_rows > 0).length]);
  await browser.call(() => Array.from({ length: 12 }, () => document.querySelector('.replay [data-step="-1"]').click()));
}

async function checkSaving(browser) {
  await browser.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath: path.join(scratch, "saved") });
  const saved = async (kind) => {
    await browser.call((kind) => document.querySelector(`[data-save="${kind}"]`).click(), kind);
    const file = path.join(scratch, "saved", `01-strength-against-cost.${kind}`);
    while (!fs.statSync(file, { throwIfNoEntry: false })?.size) await sleep(50);
    return fs.readFileSync(file, "utf8");
  };
  assert.ok((await saved("csv")).includes(`\n"'${kOddName.replace('"', '""')}",1,`));
  const texts = await browser.call(
    (svg) => [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text, parsererror")].map((text) => text.localName + text.textContent),
    await saved("svg"));
  assert.ok(texts.includes(`text${kOddName}`) && texts.every((text) => text.startsWith("text")), texts.join(" | "));
}

async function checkPage(browser, page, complaints) {
  await browser.open(pathToFileURL(inFolder(`${page}.html`)).href);
  assert.ok(fs.statSync(inFolder(`${page}.html`)).size < 5e6, "the page is over 5 MB");
  assert.ok(await browser.call(() => document.querySelectorAll("figure").length >= 3 && document.images.length === 0));
  if (page === "sweep") await checkSaving(browser);
  if (page === "garbage") await checkReplay(browser, page, "--bot odd.toml --garbage-every 9");
  if (page === "million") await checkReplay(browser, page, "--bot dt20");
  if (page === "arena" || page === "specials") await checkMatch(browser, page);
  if (page === "garbage" || page === "million") await browser.call(replayAfter, ...Array(12).fill("Back"));
  for (const [width, scheme] of [[1000, "light"], [1000, "dark"], [375, "light"], [375, "dark"]]) {
    await browser.view(width, scheme);
    if (keptFolder) fs.writeFileSync(inFolder(`${page}-${width}-${scheme}.png`), await browser.screenshot());
    complaints.push(...(await browser.call(layoutFaults)).map((fault) => `${page} at ${width} px: ${fault}`));
  }
}

setTimeout(() => assert.fail("the pages took over five minutes"), 300_000).unref();
let browser;
try {
  const pages = makePages();
  browser = await Browser.start(path.join(scratch, "profile"));
  const complaints = [];
  browser.on("Runtime.exceptionThrown", ({ exceptionDetails }) => complaints.push(exceptionDetails.exception.description));
  browser.on("Runtime.consoleAPICalled", ({ args }) => complaints.push(`console: ${args[0]?.value}`));
  browser.on("Log.entryAdded", ({ entry }) => complaints.push(`console: ${entry.text}`));
  browser.on("Network.requestWillBeSent", ({ request, type }) => {
    if (!(type === "Document" ? /^file:/ : /^(data|blob):/).test(request.url)) complaints.push(`request for ${request.url}`);
  });
  for (const page of pages) await checkPage(browser, page, complaints);
  assert.deepEqual([...new Set(complaints)], []);
  console.log(`${pages.length} pages: no errors, no requests and no overlaps; replays step, and figures save`);
} finally {
  await browser?.close();
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
