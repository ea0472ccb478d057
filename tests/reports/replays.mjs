// Replays, stepped as a user would, against what the program says of the same games.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

/** Runs in the page. Presses buttons or, for a number, types it. Then reads the first replay back from its drawing. */
export function replayAfter(...steps) {
  const root = document.querySelector(".replay");
  const counter = root.querySelector('[type="number"]');
  for (const step of steps) {
    if (typeof step === "string") [...root.querySelectorAll("button")].find((button) => button.textContent === step).click();
    else Object.assign(counter, { value: step }).dispatchEvent(new Event("change"));
  }
  const seats = [...root.querySelectorAll(".seat")].map((seat) => {
    const all = (kind) => [...seat.querySelectorAll(kind)];
    const field = seat.querySelector(".field").getBBox();
    const floor = field.y + field.height;
    const size = (seat.querySelector(".stack, .piece")?.getBBox().width ?? 0) + 1;
    const rows = [];
    for (const { x, y } of all(".stack").map((cell) => cell.getBBox())) {
      (rows[Math.floor((floor - y) / size)] ??= Array(Math.round(field.width / size)).fill("."))[Math.floor((x - field.x) / size)] = "#";
    }
    const letters = (kind) => all(kind).map((piece) => piece.getAttribute("aria-label")).join("");
    return {
      board: rows.filter(Boolean).reverse().map((row) => row.join("")).join("/"),
      held: letters(".held"),
      next: letters(".next"),
      totals: all(".total").map((total) => Number(total.textContent.replace(/\D/g, ""))),
      solidRows: all(".solid").length,
      rows: field.height / size,
      skyline: all(".skyline").map((line) => (floor - line.getBBox().y) / size)[0],
    };
  });
  const counters = [...root.querySelectorAll("input")].map((input) => Number(input.value));
  return { ...seats[0], seats, counters, status: root.querySelector("output").textContent, isPlaying: root.querySelector("[data-play]").textContent === "Pause" };
}

/** `played(n)` is the result of the same game, stopped after n pieces. The page has not been clicked. */
export async function checkStepping(browser, result, played) {
  await browser.call(replayAfter, "First");
  for (let i = 0; i < 30; ++i) await browser.send("Input.dispatchKeyEvent", { type: "keyDown", key: "ArrowRight" });
  assert.equal((await browser.call(replayAfter)).board, played(30).board);
  const third = await browser.call(replayAfter, "First", "Next", "Next", "Next", "Back");
  assert.match(third.status, /^Move 3 of/);
  assert.equal(third.board, played(2).board);

  await browser.call(replayAfter, "Play");
  while ((await browser.call(replayAfter)).status.startsWith("Move 3 of")) await sleep(50);
  const paused = await browser.call(replayAfter, "Back");
  await sleep(250);
  assert.ok(!paused.isPlaying && (await browser.call(replayAfter)).status === paused.status, "Back does not pause");

  const last = await browser.call(replayAfter, "Last");
  assert.equal(last.board, result.board);
  assert.ok(last.status.includes(`Lines so far: ${result.lines.toLocaleString("en")}.`), last.status);
  const moves = Number((await browser.call(replayAfter, "Back")).status.match(/^Move ([\d,]+) of \1:/)[1].replaceAll(",", ""));
  assert.deepEqual(last.counters, [moves, moves]);
}

/** A record that stops at a move ends with the hand that the game had then. The page works it out from later moves. */
export async function checkHands(browser, moves, played, { isOld = false } = {}) {
  for (const move of moves) {
    const { record, lines, attack } = played(move);
    const { held, queue } = record.reels.at(-1).after;
    const shown = await browser.call(replayAfter, move);
    assert.deepEqual([shown.held, shown.next], [held, queue.slice(0, 5)], `move ${move}`);
    assert.ok(shown.status.includes(`Held: ${held || "nothing"}. Next: ${[...queue.slice(0, 5)].join(" ")}.`), shown.status);
    assert.deepEqual((await browser.call(replayAfter, "Next")).totals, isOld ? [lines] : [lines, attack]);
  }
}

export async function checkSkyline(browser) {
  for (const { skyline, rows } of (await browser.call(replayAfter, 5)).seats) assert.ok(skyline === 20 && rows > 20 && rows < 32, `${skyline} of ${rows} rows`);
}

/** The last frame shows the boards that the record says that the game ended with. */
export async function checkMatch(browser, result) {
  const shown = (await browser.call(replayAfter, "Last")).seats;
  const ending = result.record.games[0].seats.map((seat) => [seat.board.replaceAll(/(?<=^|\/)\.+\//g, ""), seat.solid_rows]);
  assert.deepEqual(shown.map((seat) => [seat.board, seat.solidRows]), ending);
}

/** The result has two players, and a record of each of its games. */
export async function checkMatchTotals(browser, result) {
  const totals = await browser.call(() => [...document.querySelectorAll(".replay")].map((root) => {
    root.querySelector('[data-step="Infinity"]').click();
    return [...root.querySelector("output").textContent.matchAll(/Lines so far: (\d+)\. Attack so far: (\d+)/g)].map((seat) => seat.slice(1).map(Number));
  }));
  for (const player of result.players) {
    const own = result.record.games.map((game, i) => totals[i][game.seats.findIndex((seat) => seat.name === player.name)]);
    const sums = own.reduce((a, b) => [a[0] + b[0], a[1] + b[1]]);
    assert.deepEqual(sums, [player.lines, Math.round(player.attack_per_piece * player.pieces)]);
    assert.ok(sums[1] > 0);
  }
  for (const seat of (await browser.call(replayAfter, 20)).seats) assert.match(seat.held + seat.next, /^[IOTZSJL]{6}$/);
}

/** Runs in the page. */
export function solidRowFaults() {
  const numbersIn = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map(Number);
  const paper = numbersIn(getComputedStyle(document.body).backgroundColor);
  const lightness = (kind) => {
    const { fill, fillOpacity } = getComputedStyle(document.querySelector(`.replay ${kind}`));
    return numbersIn(fill).reduce((sum, part, i) => sum + part * fillOpacity + paper[i] * (1 - fillOpacity), 0);
  };
  return lightness(".solid") < lightness(".stack") - 60 ? [] : ["solid rows are no darker than the stack"];
}
