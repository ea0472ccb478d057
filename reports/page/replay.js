
// The replay of a record. All that it knows of the game: cells are placed, full rows go, rows enter from below.
// Anything else, such as a special, comes as a whole new board.

/** Base64 VLQ, as in record.cpp. */
function unpack(text) {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const numbers = [];
  let value = 0;
  let unit = 1;
  for (const letter of text) {
    const digit = digits.indexOf(letter);
    value += (digit % 32) * unit;
    unit *= 32;
    if (digit >= 32) continue;
    numbers.push(value % 2 ? -(value - 1) / 2 : value / 2);
    value = 0;
    unit = 1;
  }
  return numbers;
}

function runningSums(numbers) {
  let sum = 0;
  return numbers.map((number) => (sum += number));
}

/** A frame for each move of a reel, and one for the board that it leaves. A row is a bit mask, the floor first. */
function framesOf(record, reel, rules) {
  const full = 2 ** record.width - 1;
  const garbage = unpack(reel.garbage);
  const shares = reel.shares.map((text) => runningSums(unpack(text)));
  const maskOf = (row) => [...row].reduce((mask, cell, x) => (cell === "." ? mask : mask | (1 << x)), 0);
  const fields = new Map(reel.fields);
  let rows, specials;
  function setBoard(text) {
    const picture = text.split("/").reverse();
    rows = picture.map(maskOf);
    specials = picture.flatMap((row, y) => [...row].flatMap((cell, x) => (/[a-z]/.test(cell) ? [[x, y, cell]] : [])));
  }
  setBoard(reel.board);
  let solid = reel.solid_rows ?? 0;
  let { lines, attack } = reel;
  let nextGarbage = 0;
  const frames = unpack(reel.moves).map((index, move) => {
    const placement = record.placements[index];
    const frame = { rows, specials, solid, lines, attack, placement, shares: shares.map((steps, term) => steps[move] * record.terms[term].step) };
    const placed = [...rows];
    for (const [x, y] of placement.cells) placed[y] |= 1 << x;
    rows = Array.from(placed, (row) => row ?? 0).filter((row) => row !== full);
    frame.full = placed.flatMap((row, y) => (row === full ? [y] : []));
    lines += frame.full.length;
    if (attack !== undefined) attack += placement.attack ?? 0;
    for (; garbage[nextGarbage] === move; nextGarbage += 2) {
      if (garbage[nextGarbage + 1] < 0) ++solid;
      else rows.unshift(garbage[nextGarbage + 1]);
    }
    if (fields.has(move)) setBoard(fields.get(move));
    return frame;
  });
  frames.push({ rows, specials, solid, lines, attack, shares: [], full: [] });
  addHands(frames, reel, rules);
  return frames;
}

/**
 * Gives each frame the held piece and the next ones, as they are when its piece locks. They follow backwards from the
 * hand that the reel leaves. An older record lacks that, so near a reel's end it has a ? for what is never placed.
 */
function addHands(frames, reel, rules) {
  const holds = (frame) => frame.placement?.note?.startsWith("hold");
  const startsFull = reel.held === undefined ? rules.hold && (reel.first > 0 || rules.previews === 0) : reel.held !== "";
  const firstHold = startsFull ? -1 : frames.findIndex(holds);
  let { held, queue } = reel.after ?? { held: startsFull || firstHold >= 0 ? "?" : "", queue: "?".repeat(rules.previews) };
  for (let i = frames.length - 1; i >= 0; --i) {
    queue = queue.slice(0, rules.previews);
    Object.assign(frames[i], { held, next: [...queue] });
    const piece = frames[i].placement?.piece ?? "";
    if (!holds(frames[i])) queue = piece + queue;
    else [held, queue] = i === firstHold ? ["", held + piece + queue] : [piece, held + queue];
  }
}

function element(parent, name, attributes, text = "") {
  const child = parent.appendChild(document.createElementNS(parent.namespaceURI, name));
  for (const [key, value] of Object.entries(attributes)) child.setAttribute(key, value);
  child.textContent = text;
  return child;
}

const written = (number) => (number + 0).toLocaleString("en", { maximumFractionDigits: 2 }).replace("-", "−");
const [kBlue, kRed, kGreen] = ["#0072B2", "#D55E00", "#009E73"];

const kSolid = { fill: "#33373d" };
const kSkyline = { stroke: "currentColor", "stroke-width": 1.2, "stroke-opacity": 0.9, "stroke-dasharray": "4 3" };
const kShapes = { I: ["####"], O: ["##", "##"], T: [".#.", "###"], Z: ["##.", ".##"], S: [".##", "##."], J: ["#..", "###"], L: ["..#", "###"] };

/** The held piece and the next ones, side by side within `room`. Returns the height that it took. */
function drawHand(group, rules, frame, left, top, room) {
  const next = frame.next.slice(0, 6);
  const slots = (rules.hold ? 1.4 : 0) + Math.min(rules.previews, 6);
  if (slots === 0) return 0;
  const step = Math.min(40, room / slots);
  const unit = step / 4.6;
  const draw = (letter, x, kind) => {
    const piece = element(group, "g", { class: kind, "aria-label": letter });
    if (!Object.hasOwn(kShapes, letter)) return element(piece, "text", { x: x + 2, y: top + 28 }, letter);
    kShapes[letter].forEach((row, y) => [...row].forEach((cell, i) => {
      if (cell === "#") element(piece, "rect", { x: x + i * unit, y: top + 18 + y * unit, width: unit - 0.7, height: unit - 0.7, "fill-opacity": 0.8 });
    }));
  };
  const queueLeft = left + (rules.hold ? 1.4 * step : 0);
  if (rules.hold) element(group, "text", { x: left, y: top + 12, "font-size": 11 }, "Hold");
  if (frame.held) draw(frame.held, left, "held");
  if (rules.previews > 0) element(group, "text", { x: queueLeft, y: top + 12, "font-size": 11 }, "Next");
  next.forEach((letter, i) => draw(letter, queueLeft + i * step, "next"));
  return 40;
}

/** The lowest `rows` of the field, under the hand and over the totals so far. Returns the box that it took. */
function drawBoard(group, record, rules, frame, { rows, left, top, room, namesRows = true }) {
  const size = Math.min(22, Math.floor(400 / rows), Math.floor(room / record.width));
  top += drawHand(element(group, "g", {}), rules, frame, left, top, Math.min(room, 220));
  // A classic piece may stick out of the field, until the rows that it fills clear.
  top += Math.max(0, rows - record.height) * size + 4;
  rows = Math.min(rows, record.height);
  const [width, floor] = [record.width * size, top + rows * size];
  const cell = (x, y, paint) =>
    element(group, "rect", { x: left + x * size + 0.5, y: floor - (frame.solid + y + 1) * size + 0.5, width: size - 1, height: size - 1, ...paint });
  element(group, "rect", { class: "field", x: left, y: top, width, height: floor - top, "fill-opacity": 0.04 });
  const walls = `M${left},${top}V${floor}h${width}V${top}${rows === record.height ? "z" : ""}`;
  element(group, "path", { d: walls, fill: "none", stroke: "currentColor", "stroke-opacity": 0.6 });
  for (let y = 0; y < frame.solid; ++y) cell(0, y - frame.solid, { class: "solid", width: width - 1, ...kSolid });
  frame.rows.forEach((row, y) => {
    for (let x = 0; x < record.width; ++x) {
      if ((row >> x) & 1) cell(x, y, { class: "stack", ...(frame.full.includes(y) ? { fill: kBlue } : { "fill-opacity": 0.35 }) });
    }
  });
  for (const [x, y] of frame.placement?.cells ?? []) cell(x, y, { class: "piece", fill: kRed });
  for (const [x, y, letter] of frame.specials) {
    const place = { x: left + (x + 0.5) * size, y: floor - (frame.solid + y + 0.25) * size };
    element(group, "text", { class: "special", ...place, "text-anchor": "middle", "font-size": size * 0.75 }, letter);
  }
  if (rules.skyline) element(group, "path", { class: "skyline", d: `M${left},${floor - rules.skyline * size}h${width}`, ...kSkyline });

  const middle = { "text-anchor": "middle" };
  for (const x of [0, record.width - 1]) element(group, "text", { x: left + (x + 0.5) * size, y: floor + 14, ...middle }, x);
  for (const y of [0, (rules.skyline || record.height) - 1]) {
    element(group, "text", { x: left - 4, y: floor - (y + 0.5) * size + 4, "text-anchor": "end" }, y);
  }
  if (width > 90) element(group, "text", { x: left + width / 2, y: floor + 14, ...middle }, "Column");
  if (namesRows) element(group, "text", { transform: `translate(13,${(top + floor) / 2})rotate(-90)`, ...middle }, "Row");
  const totals = [`Lines ${written(frame.lines)}`, ...(frame.attack === undefined ? [] : [`Attack ${written(frame.attack)}`])];
  totals.forEach((text, i) => element(group, "text", { class: "total", x: left, y: floor + 32 + 15 * i, "font-weight": "bold" }, text));
  return { right: left + width, bottom: floor + 26 + 15 * totals.length };
}

/** Returns the height that it took. */
function drawLegend(group, rules, hasSolidRows, width) {
  const entries = [["stack", { "fill-opacity": 0.35 }], ["piece placed", { fill: kRed }], ["row that clears", { fill: kBlue }]];
  if (hasSolidRows) entries.push(["solid row", kSolid]);
  if (rules.skyline) entries.push([`skyline, ${rules.skyline} rows up`]);
  let [x, y] = [4, 4];
  for (const [name, paint] of entries) {
    const room = 30 + 6.6 * name.length;
    if (x + room > width + 12) [x, y] = [4, y + 18];
    element(group, paint ? "rect" : "path", paint ? { x, y, width: 12, height: 12, ...paint } : { d: `M${x},${y + 6}h12`, ...kSkyline });
    element(group, "text", { x: x + 18, y: y + 10 }, name);
    x += room;
  }
  return y + 22;
}

/** In lines of so many letters, broken between options or words where it can be, so that nothing is cut. */
function linesOf(name, letters) {
  const lines = [""];
  for (const part of name.split(/(?=[@ ])/).flatMap((word) => word.match(new RegExp(`.{1,${letters}}`, "gsu")) ?? [])) {
    if (lines.at(-1).length + part.length > letters) lines.push("");
    lines[lines.length - 1] += part;
  }
  return lines.filter(Boolean).slice(0, 8);
}

/** Bars from a common zero, on the scale of the whole reel so that they do not jump. Returns the height that it took. */
function drawShares(group, record, frame, [low, high], width) {
  if (!frame.placement || record.terms.length === 0) return 0;
  if (frame.shares.length === 0) {
    element(group, "text", { y: 12 }, "To stay small, the page leaves out this move's terms.");
    element(group, "text", { y: 30 }, "minolab report --focus MOVE keeps them.");
    return 40;
  }
  element(group, "text", { y: 12, "font-weight": "bold" }, "Share of the score (weight units)");
  const place = (share) => 155 + ((share - low) / (high - low || 1)) * (width - 225);
  const rows = [...record.terms.map((term, i) => [term.name, frame.shares[i]]), ["score", frame.shares.reduce((a, b) => a + b)]];
  let y = 36;
  rows.forEach(([name, share], i) => {
    const isTotal = i === record.terms.length;
    const weight = isTotal ? { "font-weight": "bold" } : {};
    element(group, "text", { x: width - 4, y, "text-anchor": "end", ...weight }, written(share));
    const [from, to] = [place(Math.min(share, 0)), place(Math.max(share, 0))];
    if (!isTotal) element(group, "rect", { x: from, y: y - 10, width: to - from, height: 12, fill: kGreen });
    for (const line of linesOf(name, 22)) {
      element(group, "text", { y, ...weight }, line);
      y += 14;
    }
    y += 6;
  });
  element(group, "path", { d: `M${place(0)},22V${y - 34}`, stroke: "currentColor", "stroke-opacity": 0.6 });
  return y - 8;
}

/**
 * Gives the frame of any move, or the last board after the last move. With it come the range of the shares and the
 * rows in use, both of its whole reel, so that the drawing keeps still.
 */
function projector(record, rules) {
  let loaded = {};
  return (move) => {
    const reel = record.reels.findLast((one) => one.first < move) ?? { first: 0, lines: 0, board: "", moves: "", garbage: "", shares: [] };
    if (loaded.reel !== reel) {
      const frames = framesOf(record, reel, rules);
      const range = frames.flatMap((frame) => frame.shares).reduce(([a, b], x) => [Math.min(a, x), Math.max(b, x)], [0, 0]);
      const topOf = (frame) => frame.solid + Math.max(frame.rows.findLastIndex(Boolean), ...(frame.placement?.cells ?? []).map(([, y]) => y)) + 1;
      const rows = Math.max(rules.skyline ? Math.min(rules.skyline + 3, record.height) : record.height, ...frames.map(topOf));
      loaded = { reel, frames, range, rows, hasSolidRows: frames.at(-1).solid > 0 };
    }
    return { ...loaded, frame: loaded.frames[move - 1 - reel.first] ?? loaded.frames.at(-1) };
  };
}

const moveText = (placement) => [placement.piece, placement.note].filter(Boolean).join(", ");

function stateText(frame, rules) {
  return [
    rules.hold && `Held: ${frame.held || "nothing"}.`,
    frame.next.length > 0 && `Next: ${frame.next.join(" ")}.`,
    `Lines so far: ${written(frame.lines)}.`,
    frame.attack !== undefined && `Attack so far: ${written(frame.attack)}.`,
  ].filter(Boolean).join(" ");
}

// A view draws one move in a width, and returns the height that it took and its status.

function soloView(record, rules, last, ending) {
  const project = projector(record, rules);
  return (svg, move, width) => {
    const { frame, range, rows, hasSolidRows } = project(move);
    const top = drawLegend(element(svg, "g", {}), rules, hasSolidRows, width);
    const board = drawBoard(element(svg, "g", { class: "seat" }), record, rules, frame, { rows, left: 40, top, room: 300 });
    const [x, y] = width < 720 ? [4, board.bottom + 6] : [Math.max(board.right + 36, 300), top];
    const panel = drawShares(element(svg, "g", { transform: `translate(${x},${y})` }), record, frame, range, width - x);
    const what = frame.placement ? `Move ${written(move)} of ${written(last)}: ${moveText(frame.placement)}` : ending;
    return [Math.max(board.bottom, y + panel), `${what}. ${stateText(frame, rules)}`];
  };
}

function matchView(seats, rules, last, ending) {
  const projectors = seats.map((seat) => projector(seat.record, rules));
  return (svg, move, width) => {
    const shots = projectors.map((project) => project(move));
    const across = Math.min(seats.length, width < 720 ? 2 : 3);
    const slot = (width - 18) / across;
    const names = seats.map(({ name }, i) => linesOf(`${i + 1}.\u00A0${name}`, Math.floor((slot - 24) / 8.2)));
    const nameHeight = 14 * Math.max(...names.map((lines) => lines.length)) + 2;
    const rows = Math.max(...shots.map((shot) => shot.rows));
    let top = 0;
    let height = drawLegend(element(svg, "g", {}), rules, shots.some((shot) => shot.hasSolidRows), width);
    const states = shots.map(({ frame }, i) => {
      const namesRows = i % across === 0;
      if (namesRows) top = height + 4;
      const group = element(svg, "g", { class: "seat" });
      const left = 40 + (i % across) * slot;
      names[i].forEach((line, n) => element(group, "text", { x: left, y: top + 12 + 14 * n, "font-weight": "bold" }, line));
      const box = { rows, left, top: top + nameHeight, room: slot - 26, namesRows };
      height = Math.max(height, drawBoard(group, seats[i].record, rules, frame, box).bottom);
      const what = frame.placement ? ` ${moveText(frame.placement)}.` : move <= last ? " out." : "";
      return `Seat ${i + 1}:${what} ${stateText(frame, rules)}`;
    });
    return [height, [move <= last ? `Round ${written(move)} of ${written(last)}.` : `${ending}.`, ...states].join("\n")];
  };
}

/** Returns a function that steps it by so many moves. */
function startReplay(root) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const svg = root.querySelector("svg");
  const inputs = root.querySelectorAll("input");
  const playButton = root.querySelector("[data-play]");
  const phone = matchMedia("screen and (max-width: 620px)");
  const [first, last] = [Number(inputs[0].min), Number(inputs[0].max)];
  const rules = { skyline: Number(root.dataset.skyline), previews: Number(root.dataset.previews), hold: root.dataset.hold === "true" };
  const view = (Array.isArray(data) ? matchView : soloView)(data, rules, last, root.dataset.ending);
  let move = first; // One past the last is the board that the last move leaves. The counter does not count it.
  let timer = null;

  function show(wanted) {
    move = Math.max(first, Math.min(last + 1, Math.round(wanted) || first));
    for (const old of svg.querySelectorAll(":scope > :not(title, desc)")) old.remove();
    const width = phone.matches ? 360 : 720;
    const [height, status] = view(svg, move, width);
    for (const [key, value] of Object.entries({ viewBox: `0 0 ${width} ${height}`, width, height })) svg.setAttribute(key, value);
    root.querySelector("output").textContent = status;
    for (const input of inputs) input.value = Math.min(move, last);
    if (move > last) setPlaying(false);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(() => show(move + 1), 160) : null;
    playButton.textContent = playing ? "Pause" : "Play";
  }

  function goTo(wanted) {
    setPlaying(false);
    show(wanted);
  }

  playButton.addEventListener("click", () => {
    if (move > last) show(first);
    setPlaying(timer === null);
  });
  for (const button of root.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => goTo(move + Number(button.dataset.step)));
  }
  for (const input of inputs) {
    input.addEventListener("focus", () => setPlaying(false));
    input.addEventListener(input.type === "range" ? "input" : "change", () => goTo(input.value));
  }
  phone.addEventListener("change", () => show(move));
  show(root.dataset.focus);
  return (moves) => goTo(move + moves);
}

const replays = new Map([...document.querySelectorAll(".replay")].map((root) => [root, startReplay(root)]));

// The arrow keys go to the replay that was last used while it is in sight, and otherwise to the one most in sight.
// The keys that scroll a page do so, unless a replay has the focus.
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -100, PageDown: 100, Home: -Infinity, End: Infinity }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey || event.target.matches('input[type="number"], .scroll')) return;
  const inSight = (root) => {
    const { top, bottom } = root.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  let root = event.target.closest(".replay");
  if (!root && Math.abs(step) > 1) return;
  if (!root || inSight(root) <= 0) root = [...replays.keys()].reduce((a, b) => (inSight(b) > inSight(a) ? b : a));
  event.preventDefault();
  replays.get(root)(step);
});
