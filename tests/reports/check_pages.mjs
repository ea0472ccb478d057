// Makes reports with the real programs, and opens them in headless Chromium.
//
//     node tests/reports/check_pages.mjs build [FOLDER]      FOLDER keeps the pages, and screenshots of them
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

import { Browser } from "./browser.mjs";
import { colourFaults, headingFaults, labelFaults, layoutFaults, tableFaults } from "./layout.mjs";
import { checkHands, checkMatch, checkMatchTotals, checkSkyline, checkStepping, replayAfter, solidRowFaults } from "./replays.mjs";

const [build = "build", keptFolder] = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "minolab-pages-"));
const folder = path.resolve(keptFolder ?? scratch);
const inFolder = (name) => path.join(folder, name);
const kOddName = `=1+1 </script><img src=x> "é&'`;
const kSource = fileURLToPath(new URL("../..", import.meta.url));
const kGuideline = "--rules guideline --bot dt20";

function run(program, line, ...more) {
  return execFileSync(path.resolve(build, program), [...line.split(" "), ...more], { cwd: folder, encoding: "utf8", stdio: "pipe" });
}
const minolab = (line, ...more) => run("minolab", line, ...more);
const resultOf = (name) => JSON.parse(fs.readFileSync(path.resolve(folder, `${name}.json`), "utf8"));
const saveResult = (name, result) => fs.writeFileSync(inFolder(`${name}.json`), JSON.stringify(result));

/** Gives the result and record of a game that stops after so many pieces. */
const player = (options) => (pieces) => {
  minolab(`play ${options} --pieces ${pieces} --record part.json`);
  return resultOf("part");
};

function makeReplays() {
  minolab(`play ${kGuideline} --pieces 2040 --record guideline.json --report guideline.html`);
  const old = resultOf("guideline");
  for (const part of [...old.record.reels, ...old.record.placements]) for (const key of ["held", "after", "attack"]) delete part[key];
  saveResult("old", old);
  minolab("report old.json --out old.html", ...["game", "match"].map((kind) => path.join(kSource, `tests/saved/${kind}-record.json`)));

  minolab("endure --size 10x9 --lines 3000 --judge dt10@depth=2 --checkpoint deaths.ckpt --out deaths.json");
  minolab("report deaths.ckpt --judge dt10@depth=2 --out deaths.html");

  minolab("play --bot mino-modern --depth 3 --cheese 12 --record cheese.json");
  minolab("play --bot mino-modern --depth 3 --lines 10 --record sprint.json");
  // A real one needs a display, and has a record like any other.
  saveResult("screen", { ...resultOf("sprint"), command: "screen", misdrops: 2, ms_per_frame: 1.5, ended: "the game was over" });
  minolab("report cheese.json sprint.json screen.json --out races.html");
  minolab("arena --bot mino-modern --depths 2,3 --max-pieces 150 --games 2 --record-games 1,2 --record modern.json --report modern.html");
  minolab("arena --rules blockbattle --bot ai1 --bot dt20 --games 2 --report swept.html");
}

/** Profiles in which three kernels have become slower, two of them in settings that are otherwise not drawn. */
function makeSlowerProfiles() {
  const slower = /^(drop\/(scalar|avx2)|clear\/avx2)\/lanes:16/;
  const names = ["drop", "clear"].flatMap((kernel) =>
    ["scalar", "avx2", "avx512"].flatMap((isa) => [16, 32].map((lanes) => `${kernel}/${isa}/lanes:${lanes}/batch:512`)));
  for (const [file, factor] of [["then", 1], ["now", 1.5]]) {
    const runsOf = (name) => [99, 100, 101].map((time) => ({ run_name: name, real_time: time * (slower.test(name) ? factor : 1) }));
    saveResult(file, { context: {}, benchmarks: names.flatMap(runsOf) });
  }
  minolab("compare then.json now.json --out compared.json --report compared.html");
  minolab("report compared.json then.json now.json --out slower.html");
}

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
  const study = path.join(kSource, "reports/study/results");
  minolab("report --out study.html", ...fs.readdirSync(study).filter((name) => name.endsWith(".json")).map((name) => path.join(study, name)));
  makeReplays();
  makeSlowerProfiles();
}

async function checkSaving(browser, name) {
  const downloadPath = fs.mkdtempSync(path.join(scratch, "saved-"));
  await browser.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
  const saved = {};
  for (const kind of ["csv", "svg"]) {
    await browser.call((name, kind) => document.querySelector(`[data-name="${name}"] [data-save="${kind}"]`).click(), name, kind);
    const file = path.join(downloadPath, `${name}.${kind}`);
    while (!fs.statSync(file, { throwIfNoEntry: false })?.size) await sleep(20);
    saved[kind] = fs.readFileSync(file, "utf8");
  }
  // A PDF has fonts only if the drawing's text reached it.
  const pdf = execFileSync("rsvg-convert", ["--format=pdf"], { input: saved.svg }).toString("latin1");
  assert.ok(pdf.startsWith("%PDF-") && /\/Font|\/Length1/.test(pdf), `${name}.svg does not convert to PDF`);
  return saved;
}

async function checkSavedNames(browser) {
  const { csv, svg } = await checkSaving(browser, "01-strength-against-cost");
  assert.ok(csv.includes(`\n"'${kOddName.replace('"', '""')}",1,`));
  const texts = await browser.call(
    (svg) => [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("text, parsererror")].map((text) => text.localName + text.textContent),
    svg);
  assert.ok(texts.includes(`text${kOddName}`) && texts.every((text) => text.startsWith("text")), texts.join(" | "));
}

/** Of the elements that are in sight. */
const textsOf = (browser, selector) =>
  browser.call((selector) => [...document.querySelectorAll(selector)].filter((one) => one.getBoundingClientRect().width > 0).map((one) => one.textContent), selector);

async function checkSays(browser, selector, ...parts) {
  const text = (await textsOf(browser, selector)).join(" | ");
  for (const part of parts) assert.ok(text.includes(part), `"${part}" is not in: ${text}`);
}

async function checkStandings(browser) {
  const ranked = resultOf("arena").players.toSorted((a, b) => b.elo - a.elo).map((player) => player.name);
  assert.deepEqual((await textsOf(browser, "tbody td:first-child")).slice(0, 3), ranked.map((name, i) => `${i + 1}.\u00A0${name}`));
  await checkSays(browser, ".finding", `${ranked[0]} leads ${ranked[1]} by ${Math.round(resultOf("arena").lead.elo)} Elo`, "the noise");
}

/** The winner comes first, and its arrow points to the right. */
async function checkCleanSweep(browser) {
  await checkSays(browser, ".finding", "dt20 won every game.");
  const arrows = await browser.call(() => {
    const svg = [...document.querySelectorAll('[data-name$="ratings"] svg')].find((one) => one.getBoundingClientRect().width > 0);
    return [...svg.querySelectorAll("polygon")].slice(-2).map(({ points }) => [points[0].y, Math.sign(points[0].x - points[1].x)]);
  });
  assert.deepEqual(arrows.sort((a, b) => a[0] - b[0]).map(([, way]) => way), [1, -1]);
}

/** The page of a checkpoint steps through a death from its last calm board, by way of the move that lost most. */
async function checkDeath(browser) {
  const { steps, worst, piece_number: last } = resultOf("deaths").death_records[0];
  const worstMove = last - steps.length + 1 + worst.step;
  await checkSays(browser, "figure p", `Move ${worstMove.toLocaleString("en")} lost most.`);
  const marked = await browser.call(replayAfter, worstMove);
  assert.equal(marked.board, steps[worst.step].board);
  assert.match(marked.status, /lost/);
  assert.ok((await browser.call(replayAfter, "First")).board.split("/").length <= 3);
  assert.equal((await browser.call(replayAfter, "Last")).board, steps.at(-1).board);
}

async function checkSlower(browser) {
  const names = ["drop/scalar", "drop/avx2", "clear/avx2"].map((name) => `${name}/lanes:16/batch:512`);
  for (const section of ["#section-1", "#section-2"]) {
    await checkSays(browser, `${section} .finding`, "slower in 3", ...names);
    const drawn = (await textsOf(browser, `${section} figure:first-of-type text`)).join("");
    for (const name of names) assert.ok(drawn.includes(name), `${name} is not drawn`);
  }
}

/** What each page must show at either width. */
const kChecks = {
  sweep: checkSavedNames,
  results: (browser) => checkSays(browser, "svg text", "the start", "validation"),
  garbage: (browser) => checkStepping(browser, resultOf("garbage"), player("--bot odd.toml --garbage-every 9")),
  million: (browser) => checkStepping(browser, resultOf("million"), player("--bot dt20")),
  async guideline(browser) {
    await checkStepping(browser, resultOf("guideline"), player(kGuideline));
    await checkHands(browser, [1, 2, 3, 30, 2000, 2001, 2040], player(kGuideline));
    await checkSkyline(browser);
    await checkSaving(browser, "01-replay");
  },
  async old(browser) {
    await checkHands(browser, [1, 2, 3, 30], player(kGuideline), { isOld: true });
    await checkSkyline(browser);
    await browser.call(() => document.querySelectorAll('[data-step="Infinity"]').forEach((button) => button.click()));
    await checkSays(browser, "#section-2 output", `Lines so far: ${resultOf(path.join(kSource, "tests/saved/game-record")).lines}.`);
    await checkSays(browser, "#section-3 output", "Seat 2: Held:");
  },
  async races(browser) {
    await checkSkyline(browser);
    assert.equal((await browser.call(replayAfter, "Last")).board, resultOf("cheese").board);
    await checkSays(browser, "h2", "A cheese race: mino-modern", "A sprint: mino-modern", "A game on the screen");
    await checkSays(browser, ".finding", "finished the race to dig 12 rows", "finished the sprint of 10 lines", "2 misdrops", "because the game was over");
    assert.equal((await textsOf(browser, ".replay")).length, 3);
  },
  async arena(browser) {
    await checkStandings(browser);
    await checkMatch(browser, resultOf("arena"));
  },
  specials: (browser) => checkMatch(browser, resultOf("specials")),
  async modern(browser) {
    await checkMatch(browser, resultOf("modern"));
    await checkMatchTotals(browser, resultOf("modern"));
    await checkSkyline(browser);
  },
  deaths: checkDeath,
  swept: checkCleanSweep,
  exact: (browser) => checkSays(browser, ".finding", "% of the optimum", "The judge, optimal,"),
  profiles: (browser) => checkSays(browser, ".finding", "times as long as before.json"),
  slower: checkSlower,
  async study(browser) {
    assert.deepEqual(await browser.call(colourFaults, ["mino-versus", "kubisme", "dellacherie", "ai2", "mino-deep"]), []);
    await checkSays(browser, "h2", "Sweep: dellacherie on 10x5, with hold");
  },
};

async function checkPage(browser, page, complaints) {
  await browser.open(pathToFileURL(inFolder(`${page}.html`)).href);
  assert.ok(fs.statSync(inFolder(`${page}.html`)).size < 5e6, "the page is over 5 MB");
  assert.ok(await browser.call(() => document.querySelectorAll("figure").length >= 3 && document.images.length === 0));
  for (const width of [1280, 390]) {
    const complain = async (probe) => complaints.push(...(await browser.call(probe)).map((fault) => `${page} at ${width} px: ${fault}`));
    await browser.view(width, "light");
    await kChecks[page](browser).catch((error) => complaints.push(`${page} at ${width} px: ${error.message}`));
    if (await browser.call(() => document.querySelector(".replay") !== null)) await browser.call(replayAfter, "Last", ...Array(12).fill("Back"));
    for (const probe of [layoutFaults, labelFaults, tableFaults, headingFaults]) await complain(probe);
    for (const scheme of ["light", "dark"]) {
      await browser.view(width, scheme);
      if (page === "arena") await complain(solidRowFaults);
      if (keptFolder) fs.writeFileSync(inFolder(`${page}-${width}-${scheme}.png`), await browser.screenshot());
    }
  }
}

setTimeout(() => assert.fail("the pages took over five minutes"), 300_000).unref();
let browser;
try {
  makePages();
  const pages = Object.keys(kChecks);
  browser = await Browser.start(path.join(scratch, "profile"));
  const complaints = [];
  browser.on("Runtime.exceptionThrown", ({ exceptionDetails }) => complaints.push(exceptionDetails.exception.description));
  browser.on("Runtime.consoleAPICalled", ({ args }) => complaints.push(`console: ${args[0]?.value}`));
  browser.on("Log.entryAdded", ({ entry }) => complaints.push(`console: ${entry.text}`));
  browser.on("Network.requestWillBeSent", ({ request, type }) => {
    if (!(type === "Document" ? /^file:/ : /^(data|blob):/).test(request.url)) complaints.push(`request for ${request.url}`);
  });
  for (const page of pages) await checkPage(browser, page, complaints);
  assert.ok(complaints.length === 0, [...new Set(complaints)].join("\n"));
  console.log(`${pages.length} pages: no errors, no requests and no overlaps; replays step, and figures save and convert to PDF`);
} finally {
  await browser?.close();
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
