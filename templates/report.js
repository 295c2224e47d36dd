// Adds search, sorting, neighbourhoods and interactive charts to a report that
// already reads well without them. A site's text only ever becomes text nodes.

/**
 * @typedef {{name: string, type: string, url?: string, iri?: string, facts: number, links: number, status?: string}} Entity
 * @typedef {{entities: Entity[], links: number[], properties: string[]}} Atlas links holds from, to and property for each link.
 * @typedef {{entity: number, relations: string[]}} Neighbour
 * @typedef {"name" | "type" | "facts" | "links" | "status"} Column
 * @typedef {{setOption(option: object): void, resize(): void}} Drawing
 * @typedef {{init(element: HTMLElement, theme: object): Drawing}} ECharts
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector @param {ParentNode} [within] */
const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {number} n */
const number = (n) => n.toLocaleString("en");

/** Folds case and accents, so that "cafe" finds "Café". @param {string} text */
const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

/** @param {string} text @param {number} most */
const clip = (text, most) => ([...text].length > most ? [...text].slice(0, most - 1).join("") + "…" : text);

/**
 * @template {Element} E
 * @param {E} node @param {Record<string, string | number>} attributes @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Calls back on each change of a search box, with a test for folded text.
 * @param {string} id @param {(matches: (text: string) => boolean, searching: boolean) => void} changed
 */
function onSearch(id, changed) {
  const box = /** @type {HTMLInputElement} */ (byId(id));
  box.addEventListener("input", () => {
    const words = fold(box.value).split(/\s+/).filter(Boolean);
    changed((text) => words.every((word) => text.includes(word)), words.length > 0);
  });
}

/** Opens whatever a link points into. @param {string} hash */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let part = target; part; part = part.parentElement) {
    if (part instanceof HTMLDetailsElement) Object.assign(part, { open: true, hidden: false });
  }
  target?.scrollIntoView();
}

function addCopyButtons() {
  for (const markup of all(".markup")) {
    const button = html("button", { type: "button", "aria-live": "polite" }, "Copy markup");
    button.addEventListener("click", async () => {
      getSelection()?.selectAllChildren(markup);
      try {
        await navigator.clipboard.writeText(markup.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        button.textContent = "Selected: copy it with your keyboard";
      }
    });
    markup.after(button);
  }
}

function addProbeSearch() {
  onSearch("probe-search", (matches, searching) => {
    let found = 0;
    for (const group of all(".group")) {
      const probes = all(".probe", group);
      for (const probe of probes) probe.hidden = !matches(fold(probe.firstElementChild?.textContent ?? ""));
      const shown = probes.filter((probe) => !probe.hidden).length;
      Object.assign(group, { hidden: searching && shown === 0, open: searching });
      found += shown;
    }
    byId("probe-count").textContent = searching ? `${number(found)} found` : "";
  });
}

/** @param {Atlas} atlas @param {number} entity */
const entityButton = (atlas, entity) => html("button", { type: "button", class: "text", "data-entity": entity }, atlas.entities[entity].name || "(no name)");

/** @param {Atlas} atlas */
function addEntityTable(atlas) {
  const firstRows = 15, moreRows = 100;
  const { entities } = atlas;
  const texts = entities.map((e) => fold([e.name, e.type, e.status, e.url, e.iri].join(" ")));
  const order = entities.map((_, i) => i);
  const headers = all("#entities [data-sort]");
  const collator = new Intl.Collator(undefined, { numeric: true });
  let limit = firstRows;
  /** @type {(text: string) => boolean} */
  let wanted = () => true;

  function draw() {
    const found = order.filter((i) => wanted(texts[i]));
    const rows = found.slice(0, limit).map((i) => {
      const { type, facts, links, status = "" } = entities[i];
      const counts = [facts, links].map((n) => html("td", { class: "number" }, number(n)));
      return html("tr", {}, html("th", { scope: "row" }, entityButton(atlas, i)), html("td", {}, type), ...counts, html("td", {}, status));
    });
    all("#entities tbody")[0].replaceChildren(...rows);
    byId("entity-count").textContent = found.length ? `${number(rows.length)} of ${number(found.length)} shown.` : "No entity matches.";
    byId("entity-more").hidden = rows.length === found.length;
  }

  for (const header of headers) {
    const column = /** @type {Column} */ (header.dataset.sort);
    const button = html("button", { type: "button", class: "text" }, ...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const descending = header.ariaSort ? header.ariaSort === "ascending" : header.classList.contains("number");
      for (const other of headers) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", descending ? "descending" : "ascending");
      order.sort((a, b) => (descending ? -1 : 1) * collator.compare(String(entities[a][column] ?? ""), String(entities[b][column] ?? "")));
      draw();
    });
  }
  onSearch("entity-search", (matches) => {
    wanted = matches;
    limit = firstRows;
    draw();
  });
  byId("entity-more").addEventListener("click", () => {
    limit += moreRows;
    draw();
  });
  draw();
}

/** @param {Atlas} atlas @param {number} centre @returns {{neighbours: Neighbour[], links: number}} */
function neighboursOf(atlas, centre) {
  /** @type {Map<number, string[]>} */
  const relations = new Map();
  let links = 0;
  for (let i = 0; i < atlas.links.length; i += 3) {
    const from = atlas.links[i], to = atlas.links[i + 1], property = atlas.properties[atlas.links[i + 2]];
    if (from !== centre && to !== centre) continue;
    const other = from === centre ? to : from;
    relations.set(other, [...(relations.get(other) ?? []), from === centre ? `${property} →` : `← ${property}`]);
    links++;
  }
  return { neighbours: [...relations].map(([entity, relations]) => ({ entity, relations })), links };
}

/** Fans neighbours out on both sides of the centre. @param {Atlas} atlas @param {Neighbour[]} neighbours */
function drawNeighbourhood(atlas, neighbours) {
  const perSide = Math.ceil(neighbours.length / 2), rowHeight = 38, middle = 420;
  const height = Math.max(2, perSide) * rowHeight + 10;
  const map = svg("svg", { class: "map", viewBox: `0 0 ${2 * middle} ${height}`, "aria-hidden": "true" });
  neighbours.forEach(({ entity, relations }, i) => {
    const side = i < perSide ? 1 : -1, rows = side > 0 ? perSide : neighbours.length - perSide;
    const x = middle + side * 130, y = height / 2 + ((i % perSide) - (rows - 1) / 2) * rowHeight;
    const { name, type } = atlas.entities[entity];
    const label = { x: x + side * 12, "text-anchor": side > 0 ? "start" : "end" };
    const bend = middle + side * 65;
    map.append(
      svg("path", { class: "edge", d: `M${middle} ${height / 2}C${bend} ${height / 2} ${bend} ${y} ${x} ${y}` }),
      svg("g", { "data-entity": entity }, svg("circle", { cx: x, cy: y, r: 5 }),
        svg("text", { ...label, y: y - 1 }, clip(name, /[\u2e80-\ud7ff]/.test(name) ? 19 : 36)),
        svg("text", { ...label, y: y + 13, class: "property" }, clip(`${type} · ${relations[0].replace(/ →|← /, "")}`, 44))),
    );
  });
  map.append(svg("circle", { cx: middle, cy: height / 2, r: 12 }));
  return map;
}

/** @param {Atlas} atlas */
function addNeighbourhoods(atlas) {
  const mostDrawn = 16, mostListed = 200;
  const dialog = /** @type {HTMLDialogElement} */ (byId("neighbourhood"));
  byId("neighbourhood-close").addEventListener("click", () => dialog.close());
  byId("graph").addEventListener("click", ({ target }) => {
    const chosen = target instanceof Element && target.closest("[data-entity]");
    if (!chosen) return;
    const centre = Number(chosen.getAttribute("data-entity")), entity = atlas.entities[centre];
    const { neighbours, links } = neighboursOf(atlas, centre);
    const drawn = neighbours.slice(0, mostDrawn), listed = neighbours.slice(0, mostListed);
    const notes = [entity.links ? `Neighbours: ${number(neighbours.length)}.` : "It has no links."];
    if (drawn.length < neighbours.length) notes.push(`The first ${drawn.length} are drawn and ${listed.length} listed.`);
    if (links < entity.links) notes.push(`This file holds ${number(links)} of its ${number(entity.links)} links.`);
    byId("neighbourhood-name").textContent = entity.name || "(no name)";
    byId("neighbourhood-body").replaceChildren(
      html("p", { class: "quiet" }, [entity.type, entity.status, entity.iri ?? "no @id"].filter(Boolean).join(" · ")),
      entity.url ? html("p", {}, html("a", { href: entity.url }, entity.url)) : "",
      drawn.length ? drawNeighbourhood(atlas, drawn) : "",
      html("p", { class: "note" }, notes.join(" ")),
      html("ul", { class: "neighbours" }, ...listed.map(({ entity, relations }) =>
        html("li", {}, html("code", {}, relations.join(", ")), " ", entityButton(atlas, entity), " ", html("small", {}, atlas.entities[entity].type)))),
    );
    if (!dialog.open) dialog.showModal();
    byId("neighbourhood-name").focus();
  });
}

/** Runs the copy of ECharts that the report holds, or else fetches one. @param {DOMStringMap} source @returns {Promise<ECharts>} */
async function loadECharts({ src, integrity }) {
  const script = document.createElement("script");
  if (src) {
    await new Promise((onload, onerror) => document.head.append(Object.assign(script, { src, integrity, crossOrigin: "anonymous", onload, onerror })));
  } else {
    const copy = /** @type {HTMLTemplateElement} */ (byId("echarts-copy")).content.textContent ?? "";
    script.textContent = new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(atob(copy), (byte) => byte.charCodeAt(0)));
    document.head.append(script);
  }
  return Reflect.get(window, "echarts");
}

/** Draws a chart above its numbers, in the page's colours. @param {ECharts} echarts @param {HTMLElement} figure */
function drawChart(echarts, figure) {
  /** @param {string} name @param {Element} [of] */
  const colour = (name, of = figure) => getComputedStyle(of).getPropertyValue(name).trim();
  const text = { color: colour("--quiet") }, lines = { lineStyle: { color: colour("--line") } };
  const axis = { axisLabel: text, axisLine: lines, splitLine: lines, axisTick: { show: false } };
  const option = JSON.parse(figure.dataset.option ?? "");
  const rows = all("dd", figure).map((row) => all(".bar", row));
  rows.forEach((bars, row) => bars.forEach((bar, series) => {
    option.series[series].data[row].itemStyle = { color: colour("--fill", bar) };
  }));
  const canvas = html("div", { class: rows.flat().length > 8 ? "canvas tall" : "canvas", "aria-hidden": "true" });
  all("figcaption", figure)[0].after(canvas);
  const drawing = echarts.init(canvas, { categoryAxis: axis, valueAxis: axis, legend: { textStyle: text }, bar: { barMaxWidth: 28, label: text } });
  // A rich-text tooltip is painted on the canvas, so no label is ever read as HTML.
  drawing.setOption({ ...option, color: rows[0].map((bar) => colour("--fill", bar)), tooltip: { trigger: "axis", renderMode: "richText", confine: true } });
  figure.classList.add("interactive");
  new ResizeObserver(() => drawing.resize()).observe(canvas);
}

function addInteractiveCharts() {
  const button = byId("interactive"), figures = all("[data-option]");
  button.hidden = figures.length === 0;
  button.addEventListener("click", async () => {
    button.hidden = true;
    try {
      const echarts = await loadECharts(button.dataset);
      for (const figure of figures) drawChart(echarts, figure);
      byId("status").textContent = "";
    } catch {
      byId("status").textContent = "ECharts could not be loaded. The charts below show the same figures.";
      button.hidden = false;
    }
  });
}

for (const tools of all(".tools")) tools.hidden = false;
addCopyButtons();
addInteractiveCharts();
if (document.getElementById("probe-search")) addProbeSearch();
if (document.getElementById("atlas")) {
  const atlas = /** @type {Atlas} */ (JSON.parse(byId("atlas").textContent ?? ""));
  addEntityTable(atlas);
  addNeighbourhoods(atlas);
}
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
