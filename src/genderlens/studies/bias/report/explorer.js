// The word explorer. Corpus text only ever becomes text nodes.
const byId = (id) => document.getElementById(id);
const [input, chooser, output, suggestions] = ["word", "corpus", "found", "suggestions"].map(byId);

const unpack = (text, Type) => new Type(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer);
const corpora = JSON.parse(byId("explorer-index").textContent).map((corpus) => ({
  ...corpus,
  rows: new Map(corpus.words.map((word, row) => [word.toLowerCase(), row])),
  curves: unpack(corpus.curves, Int16Array),
  neighbours: unpack(corpus.neighbours, corpus.wide ? Uint32Array : Uint16Array),
}));

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const isolated = (text) => html("bdi", {}, text);
const signed = (value) => (value <= -0.005 ? "−" : "+") + Math.abs(value).toFixed(2);
const spelt = (text) => text.replace(/\p{Cf}/gu, "").trim().normalize("NFC").toLowerCase();
const bare = (word) => word.normalize("NFD").replace(/\p{M}/gu, "");

function curvesOf(corpus, row) {
  const size = corpus.years.length;
  const part = (at) => corpus.curves.subarray((3 * row + at) * size, (3 * row + at + 1) * size);
  return [0, 1, 2].map((at) => Array.from(part(at), (value) => value / corpus.scale));
}

function neighboursOf(corpus, row, place) {
  const size = corpus.neighbours.length / corpus.words.length / corpus.listed.length;
  const start = (row * corpus.listed.length + place) * size;
  const others = corpus.neighbours.subarray(start, start + size).filter((other) => other !== row);
  return Array.from(others, (other) => corpus.words[other]);
}

// Words that start so, or that are the same once each has lost its accents and at most one letter.
function nearMatches(corpus, word) {
  const shortenings = (text) => [text, ...Array.from(text, (_, at) => text.slice(0, at) + text.slice(at + 1))];
  const start = bare(word.slice(0, 60));
  const own = new Set(shortenings(start));
  corpus.bareWords ??= corpus.words.map(bare);
  const matching = (test) => corpus.words.filter((_, row) => test(corpus.bareWords[row]));
  const similar = (other) => Math.abs(other.length - start.length) < 2 && shortenings(other).some((one) => own.has(one));
  return [...new Set([...matching((other) => other.startsWith(start)), ...matching(similar)])].slice(0, 8);
}

function ticks(low, high, most, least) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = Math.max(least, power * [1, 2, 5, 10].find((each) => (high - low) / (each * power) <= most));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

function chart(corpus, word, [mean, low, high], first) {
  const { years } = corpus;
  const width = Math.min(output.clientWidth, 760) || 760;
  const [left, right, top, bottom] = [46, width - 18, 10, 250];
  const shown = [0, ...low.slice(first), ...high.slice(first), ...(corpus.baseline ?? [])];
  const [least, most] = [Math.min(...shown) - 0.08, Math.max(...shown) + 0.08];
  const x = (year) => left + ((right - left) * (year - years[0])) / (years.at(-1) - years[0]);
  const y = (value) => bottom - ((bottom - top) * (value - least)) / (most - least);
  const points = (values, start = first) => values.map((value, at) => `${x(years[at])},${y(value)}`).slice(start);
  const [from, to] = corpus.window ? [Math.max(left, x(corpus.window[0])), Math.min(right, x(corpus.window[1]))] : [0, 0];
  const round = ticks(years[0], years.at(-1), width / 80, 1);
  const dates = round.length > 1 ? round.map((year) => [year, year]) : [0, -1].map((end) => [years.at(end), corpus.periods.at(end)]);
  return svg(
    "svg",
    { width, height: bottom + 26, role: "img", "aria-label": `The ${corpus.axis} bias of ${word} over time` },
    from < to ? svg("rect", { class: "window", x: from, y: top, width: to - from, height: bottom - top }) : [],
    ticks(least, most, 6, 0.01).flatMap((value) => [
      svg("line", { class: value ? "grid" : "zero", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value ? signed(value) : "0"),
    ]),
    dates.map(([year, name]) => svg("text", { x: Math.min(x(year), width - 26), y: bottom + 18, "text-anchor": "middle" }, `${name}`)),
    svg("polygon", { class: "band", points: [...points(low), ...points(high).reverse()].join(" ") }),
    corpus.baseline ? svg("polyline", { class: "baseline", points: points(corpus.baseline, 0).join(" ") }) : [],
    svg("polyline", { class: "mean", points: points(mean).join(" ") }),
    svg("text", { x: left + 6, y: top + 14 }, `↑\u200e ${corpus.poles[1]}`),
    svg("text", { x: left + 6, y: bottom - 6 }, `↓\u200e ${corpus.poles[0]}`),
  );
}

const links = (words) => words.flatMap((word) => [html("button", { type: "button", dir: "auto" }, word), " "]);
const table = (name, headings, rows) =>
  html(
    "table",
    { id: name },
    html("thead", {}, html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)))),
    html("tbody", {}, rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))))),
  );

function describe(corpus, word) {
  const row = corpus.rows.get(word);
  if (row === undefined) {
    const near = nearMatches(corpus, word);
    const size = corpus.words.length.toLocaleString("en");
    const advice = near.length ? ["Near matches: ", ...links(near)] : "To follow a rarer word, name it and run again.";
    return [html("p", {}, "“", isolated(word), `” is not among the model's ${size} words. `, advice)];
  }
  const curves = curvesOf(corpus, row);
  const [mean, low, high] = curves;
  const [count, first] = [corpus.counts[row], corpus.firsts?.[row] ?? 0];
  const median = corpus.baseline ? " The dotted line is the median of all words." : "";
  const grey = corpus.window ? ` Grey marks ${corpus.windowName}.` : "";
  const at = (end) => `${signed(mean.at(end))} (${signed(low.at(end))} to ${signed(high.at(end))}) in ${corpus.periods.at(end)}`;
  const rare = count < corpus.rareBelow ? ", too few to rely on" : "";
  const byPeriod = corpus.periods.map((name, period) => [name, ...curves.map((values) => signed(values[period]))]);
  const lists = corpus.listed.map((period, place) => [corpus.periods[period], links(neighboursOf(corpus, row, place))]);
  return [
    ...(corpus.caution ? [html("p", { class: "warning" }, corpus.caution)] : []),
    html("p", {}, "“", isolated(word), `” occurs ${count.toLocaleString("en")} times${rare}. Its bias is ${at(first)}, and ${at(-1)}.`),
    chart(corpus, word, curves, first),
    html("p", { class: "note" }, `Cosine with the latest direction, and its ${corpus.band}.${median}${grey}`),
    table("neighbours", ["period", "nearest words"], lists.filter((_, place) => corpus.listed[place] >= first)),
    html("details", {}, html("summary", {}, "The numbers"), table("numbers", ["period", "bias", "low", "high"], byPeriod.slice(first))),
  ];
}

function show() {
  const corpus = corpora[chooser?.selectedIndex ?? 0];
  const word = spelt(input.value);
  const starting = corpus.words.filter((other) => word && other !== word && other.startsWith(word));
  suggestions.replaceChildren(...starting.slice(0, 8).map((value) => html("option", { value })));
  output.replaceChildren(...(word ? describe(corpus, word) : []));
}

let drawnAt = 0;
input.addEventListener("input", show);
chooser?.addEventListener("change", show);
output.addEventListener("click", ({ target }) => {
  if (target.matches("button")) {
    input.value = target.textContent;
    show();
    input.scrollIntoView({ block: "nearest" });
  }
});
addEventListener("resize", () => drawnAt !== (drawnAt = output.clientWidth) && show());
input.value ||= corpora[0].first;
show();
