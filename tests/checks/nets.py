"""The program's safeties against those of docs/examples/net.py, for the built-in nets and one that NumPy wrote."""

import json
import subprocess
import sys
from pathlib import Path

import minolab
import numpy as np
from net import inputs, safeties
from safetensors.numpy import load_file, save_file

random = np.random.default_rng(1)
folder = Path(sys.argv[1]).resolve()


def compare(path, width, height):
    bot = folder / "bot.toml"
    bot.write_text(f"net = {json.dumps(str(path))}\n")
    net = load_file(path)
    for case in range(42):
        base = random.integers(height)
        tops = np.clip(base + random.integers(-7, 8, width), 0, height)
        tops[random.integers(width)] = 0  # so no row is full
        filled = {(x, y) for x in range(width) for y in range(tops[x]) if random.random() < 0.85}
        board = "/".join("".join(".#"[(x, y) in filled] for x in range(width)) for y in reversed(range(height)))
        # With the odds of one piece alone, the score is that piece's safety.
        others = "IOTZSJL".replace("IOTZSJL"[case % 7], "")
        game = ["--size", f"{width}x{height}", "--piece-odds", f"{others}=0", "--board", board]
        result = json.loads(subprocess.check_output(["minolab", "features", "--bot", bot, "--json", *game]))
        expected = safeties(net, filled, width, height)[case % 7]
        seen = minolab.Rules(size=(width, height))
        seen = seen.net_inputs([seen.board(board).columns])
        assert (list(seen.lit[0]), seen.rooms[0]) == inputs(filled, width, height), board
        assert abs(result["score"] - expected) < 0.06, (path, board, result["score"], expected)


shapes = {
    "first.weight": (791 * 7 - 581, 50),
    "second.weight": (20, 50),
    "second.bias": (20,),
    "third.weight": (7, 20),
    "third.bias": (7,),
    "room": (1,),
}
save_file({name: random.normal(0, 0.3, shape) for name, shape in shapes.items()}, folder / "numpy.safetensors")
compare(folder / "numpy.safetensors", 7, 30)
for name, height in ("low", 5), ("middle", 10), ("tall", 20):
    compare(Path(f"experiments/formats/nets/mino-net-{name}.safetensors").resolve(), 10, height)
