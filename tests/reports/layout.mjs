// What must hold of every page. Each function runs in the browser, and returns a list of faults.

/** Text that overlaps other text, leaves its figure, or has lost some of its letters. */
export function layoutFaults() {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    if (frame.width === 0) continue;
    const texts = [...svg.querySelectorAll("text")].map((text) => ({ name: text.textContent, box: text.getBoundingClientRect() }));
    const fault = (what) => faults.push(`${svg.closest("figure").dataset.name}: ${what}`);
    texts.forEach(({ name, box }, i) => {
      if (box.left < frame.left - 1 || box.right > frame.right + 1 || box.top < frame.top - 1 || box.bottom > frame.bottom + 1) fault(`"${name}" is cut off`);
      if (name.includes("…")) fault(`"${name}" is cut short`);
      for (const other of texts.slice(0, i)) {
        const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        if (across > 1 && down > 3) fault(`"${name}" overlaps "${other.name}"`);
      }
    });
  }
  return faults;
}

/** A label is nearer to its own point than to any other, or a line leads from the one to the other. */
export function labelFaults() {
  const faults = [];
  for (const label of document.querySelectorAll("[data-point]")) {
    const svg = label.closest("svg");
    if (svg.getBoundingClientRect().width === 0) continue;
    const box = label.querySelector("text").getBBox();
    const away = ([x, y]) => Math.hypot(Math.max(box.x - x, x - box.x - box.width, 0), Math.max(box.y - y, y - box.y - box.height, 0));
    const own = label.dataset.point.split(",").map(Number);
    const others = [...svg.querySelectorAll("path")]
      .map((marker) => marker.getAttribute("d").match(/[\d.]+/g).slice(0, 2).map(Number))
      .filter((point) => String(point) !== String(own));
    const [from, to] = label.querySelector("polyline")?.points ?? [];
    const isPlain = from
      ? Math.hypot(from.x - own[0], from.y - own[1]) < 5 && away([to.x, to.y]) < 6 && others.every((point) => away(point) > 6)
      : others.every((point) => away(point) > away(own) + 2);
    if (!isPlain) faults.push(`${svg.closest("figure").dataset.name}: "${label.textContent.trim()}" could be another point's label`);
  }
  return faults;
}

/** Figures keep to one line, rows keep their names in sight, and intervals need no scrolling where there is room. */
export function tableFaults() {
  const faults = [];
  const folds = [...document.querySelectorAll("figcaption details")];
  for (const fold of folds) fold.open = true;
  for (const scroller of document.querySelectorAll(".scroll")) {
    const heads = [...scroller.querySelectorAll("th")];
    const fault = (what) => faults.push(`${scroller.closest("section").querySelector("h2").textContent}, table of ${heads[1].textContent}: ${what}`);
    const frame = scroller.getBoundingClientRect();
    if (frame.left < 0 || frame.right > innerWidth) fault("it leaves the window");
    const isStandings = heads[1].textContent === "Elo";
    for (const head of heads.filter((one) => one.textContent.includes("interval"))) {
      const mustShow = innerWidth >= 1280 || (isStandings && head.cellIndex === 2);
      if (mustShow && head.getBoundingClientRect().right > frame.right + 1) fault(`"${head.textContent}" is behind a scroll`);
    }
    const row = scroller.querySelector("tbody tr");
    for (const cell of [...(row?.cells ?? [])].slice(1).filter((one) => isStandings || one.textContent.length < 25)) {
      const range = document.createRange();
      range.selectNodeContents(cell);
      if (range.getBoundingClientRect().height > 24) fault(`"${cell.textContent}" wraps`);
    }
    scroller.scrollLeft = scroller.scrollWidth;
    const name = row?.cells[0].getBoundingClientRect();
    if (name && scroller.scrollLeft > 0 && (name.left < frame.left - 1 || name.width > 0.6 * frame.width)) fault("its names scroll away, or hide the rest");
    scroller.scrollLeft = 0;
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("open tables make the page scroll sideways");
  for (const fold of folds) fold.open = false;
  return faults;
}

export function headingFaults() {
  const headings = [...document.querySelectorAll("h2")].map((heading) => heading.textContent);
  return headings.filter((heading, i) => headings.indexOf(heading) < i).map((heading) => `two sections are called "${heading}"`);
}

/** Each of these bots is drawn more than once, in legends and in rows, and always in one colour. */
export function colourFaults(bots) {
  const texts = [...document.querySelectorAll("svg text")].filter((text) => text.getBoundingClientRect().width > 0);
  return bots.flatMap((bot) => {
    const colours = texts.filter((text) => text.textContent.split("@")[0] === bot).flatMap((text) => {
      const row = (text.closest("g") ?? text).getBoundingClientRect();
      const markers = [...text.closest("svg").querySelectorAll("path")].filter((marker) => {
        const { top, bottom, left } = marker.getBoundingClientRect();
        const isBeside = text.hasAttribute("text-anchor") ? left > row.right : left < row.left && left > row.left - 30;
        return isBeside && Math.abs(top + bottom - row.top - row.bottom) < 8;
      });
      return markers.map((marker) => getComputedStyle(marker).fill);
    });
    return colours.length > 1 && new Set(colours).size === 1 ? [] : [`${bot} is drawn in: ${[...new Set(colours)].join(", ")}`];
  });
}
