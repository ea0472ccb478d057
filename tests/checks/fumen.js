// Run by fumen.sh, with a folder to work in.
"use strict";
const assert = require("assert");
const { execFileSync } = require("child_process");
const fs = require("fs");
const { decoder, encoder, Field, Mino } = require("tetris-fumen");

const folder = process.argv[2];
const minolab = (...words) => JSON.parse(execFileSync("build/minolab", [...words, "--json"]));
const rowsOf = (field) => field.str({ reduced: true, separator: "/", garbage: false }).replace(/[A-Z]/g, "#").replace(/_/g, ".");
const cellsOf = (operation) => Mino.from(operation).positions().map(({ x, y }) => [x, y]).sort();

let state = 1;
const roll = (count) => (state = (state * 48271) % 2147483647) % count;
const pick = (choices) => choices[roll(choices.length)];

function randomPage(isFirst) {
  const row = () => Array.from({ length: 10 }, (_, x) => (x === 0 ? "_" : pick("___ILOZTJSX"))).join("");
  const rotation = pick(["spawn", "right", "reverse", "left"]);
  return {
    field: isFirst || roll(4) === 0 ? Field.create(Array.from({ length: roll(8) }, row).join(""), row()) : undefined,
    operation: roll(5) === 0 ? undefined : { type: pick("ILOZTJS"), rotation, x: 2 + roll(6), y: 10 + roll(10) },
    comment: pick([undefined, "", "é → 100%", "a b"]),
    flags: { lock: roll(5) > 0, mirror: roll(4) === 0, rise: roll(4) === 0 },
  };
}

// What the package writes, minolab reads.
for (let round = 0; round < 300; ++round) {
  const code = encoder.encode(Array.from({ length: 1 + roll(6) }, (_, i) => randomPage(i === 0)));
  const pages = decoder.decode(code);
  const text = pick(["", "https://fumen.zui.jp/?"]) + code;
  const { board } = minolab("features", "--size", "10x23", "--board", text, "--page", `${pages.length}`);
  assert.strictEqual(board, rowsOf(pages.at(-1).field), code);
}

// What minolab writes, the package reads, and would write the same.
const games = [["classic", "--garbage-every", "11"], ["guideline"], ["blockbattle"], ["dee"]];
for (const [rules, ...more] of games) {
  const file = `${folder}/game.txt`;
  const game = minolab("play", "--rules", rules, ...more, "--pieces", "200", "--fumen", file);
  const code = fs.readFileSync(file, "utf8").trim();
  const pages = decoder.decode(code);
  const solidRows = "/##########".repeat(game.solid_rows);
  assert.strictEqual(rowsOf(pages.at(-1).field), (game.board + solidRows).replace(/^\//, ""), rules);
  assert.ok(pages.length >= game.pieces);
  for (const { field, operation } of pages) assert.ok(!operation || field.canLock(operation), rules);
  assert.strictEqual(encoder.encode(pages), code, rules);
}
for (const piece of "IOTZSJL") {
  for (let seed = 0; seed < 12; ++seed) {
    const board = minolab("play", "--seed", `${seed}`, "--pieces", "12").board;
    const { fumen, move } = minolab("analyse", "--board", board, "--queue", piece);
    const [page] = decoder.decode(fumen);
    assert.deepStrictEqual([rowsOf(page.field), page.operation.type, cellsOf(page.operation)], [board, piece, move.cells.sort()]);
  }
}
console.log("tetris-fumen agrees");
