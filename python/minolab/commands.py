"""The program's commands, inside Python."""

import html
import json
import os
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from . import _arguments, _core, bots
from .boards import Board
from .rules import Rules

# The other options that take True are switches.
_ON_OR_OFF = {"hold", "back_to_back"}
# Any other option is repeated for each item of a list.
_LISTS = {"depths", "widths", "samples", "sample_pieces", "heights", "units", "record_games", "sprt", "cores", "size"}

_runs: set[_core.Stop] = set()
_inherited_runs: set[_core.Stop] = set()
os.register_at_fork(after_in_child=lambda: _inherited_runs.update(_runs))


@dataclass(frozen=True, repr=False)
class Page:
    """A report, which draws itself in Jupyter."""

    html: str

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width: 100%; height: 720px; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html)}"></iframe>'


class Result(dict[str, Any]):
    """What a command gives with --json. It draws itself in Jupyter."""

    text = ""
    """What the program would have printed."""
    succeeded = True
    """False where the program would have exited with 1, as when `rerun` differs or a file could not be saved."""

    def _repr_html_(self) -> str | None:
        if self.get("command") == "report":
            return Page(Path(self["page"]).read_text(encoding="utf-8"))._repr_html_()
        return report(self)._repr_html_() if "command" in self else None


def _flags(name: str, value: object) -> Iterator[str]:
    flag = "--" + name.replace("_", "-")
    if isinstance(value, Rules) and name == "rules":
        for key, one in {"rules": value.name, **value.options}.items():
            yield from _flags(key, one)
    elif isinstance(value, Board):
        yield f"{flag}={value}"
    elif isinstance(value, bool | np.bool_) and name not in _ON_OR_OFF:
        yield from [flag] if value else []
    elif isinstance(value, list | tuple | range | np.ndarray) and not _is_one_list(name, list(value)):
        for item in value:
            yield from _flags(name, item)
    elif value is not None:
        text = _arguments.option_text(name, value)
        yield from [f"{flag}={text}"] if text else [flag, ""]  # --flag= would take the next word as its value


def _is_one_list(name: str, items: list[object]) -> bool:
    """Tells widths=[8, 4] from widths=["8,4", "2"], and size=(10, 8) from size=["10x8", "10x9"]."""
    is_whole_value = (isinstance(item, list | tuple) or "," in str(item) or "x" in str(item) for item in items)
    return name in _LISTS and not any(is_whole_value)


def run(command: str, *operands: str | os.PathLike[str], **options: object) -> Result:
    """Runs any command of the program, with your own bots too: `run("sweep", depths=range(1, 4), time="10s")`.

    An option is a flag with _ for -. True gives a switch, None leaves an option out, and a list repeats an option, unless
    that takes a list. Ctrl-C stops the run, which first saves its checkpoint. Calls from several threads take turns.
    """
    if bots.is_inside_bot():
        raise RuntimeError("a bot's function cannot call minolab.run, since runs take turns")
    if _inherited_runs:
        raise RuntimeError("this process was forked during a minolab.run; fork between runs, or use 'spawn'")
    words = [_arguments.text("command", command), *(_arguments.option_text("an operand", one) for one in operands)]
    words += [word for name, value in options.items() for word in _flags(name, value)]
    if command == "profile" and not {"bot", "out", "json", "csv", "report"} & options.keys():
        words.append("--json")  # the program would refuse to spend minutes on a result that nothing keeps

    # Only this thread can take Ctrl-C, so another does the work.
    stop = _core.Stop()
    _runs.add(stop)
    with ThreadPoolExecutor(1) as pool:
        try:
            work = pool.submit(_core.run, [os.fsencode(word) for word in words], stop)
            work.add_done_callback(lambda _: _runs.discard(stop))
            while wait([work], timeout=0.05).not_done:
                pass
        finally:
            stop.request()
    json_text, text, succeeded = work.result()
    result = Result(json.loads(json_text) or {})
    result.text, result.succeeded = text, succeeded
    return result


def report(*results: dict[str, Any] | str | os.PathLike[str]) -> Page:
    """Draws results, or the files that hold them, as one page."""
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for number, result in enumerate(results, 1):
            if isinstance(result, dict):
                files.append(Path(folder, f"result-{number}.json"))
                files[-1].write_text(json.dumps(result))
            else:
                files.append(Path(result))
        run("report", *files, out=Path(folder, "page.html"))
        return Page(Path(folder, "page.html").read_text(encoding="utf-8"))
