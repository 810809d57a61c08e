// The chart of several curves. Each has its own colour, marker and dashes, so none is told by colour alone.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#1c1c1c", "#cc79a7", "#e69f00", "#56b4e9"];
const DASHES = ["none", "8 4", "2 3", "9 3 2 3", "14 4"];
const MARKERS = [
  "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  "M-3.6-3.6h7.2v7.2h-7.2z",
  "M0-5l4.8 8.4h-9.6z",
  "M0-5.2l5.2 5.2l-5.2 5.2l-5.2-5.2z",
  "M0 5l4.8-8.4h-9.6z",
  "M-1.6-5h3.2v3.4h3.4v3.2h-3.4v3.4h-3.2v-3.4h-3.4v-3.2h3.4z",
];
const [MOST_CURVES, MOST_BANDS] = [12, 3];

const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const seriesName = ({ name, group }) => [isolated(name), group && [", ", isolated(group)]];

function ticks(low, high, most, least) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = Math.max(least, power * [1, 2, 5, 10].find((each) => (high - low) / (each * power) <= most));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

// A curve of the model has filled markers, and one of the contexts has hollow ones. A null among the points is a gap.
// Each of those that are `marked` comes with its marker's size.
function styled(series, place, points, marked) {
  const [stroke, dashes, d] = [COLOURS, DASHES, MARKERS].map((each) => each[place % each.length]);
  const path = points.map((point, at) => (point ? `${points[at - 1] ? "L" : "M"}${point}` : "")).join("");
  const marker = ([point, size]) => svg("path", { d, transform: `translate(${point}) scale(${size})`, fill: series.low ? stroke : "white", "stroke-width": 1.4 });
  return svg("g", { stroke }, svg("path", { class: "line", d: path, "stroke-dasharray": dashes }), marked.map(marker));
}
const medianLine = (points) => svg("polyline", { points: points.join(" "), fill: "none", stroke: "#aaa", "stroke-width": 1.2 });

function plot(corpus, all, { width, median, hasBands }) {
  const { years } = corpus;
  const [left, right, top, bottom] = [46, width - 26, 22, width < 600 ? 270 : 330];
  const ends = all.flatMap((series) => (hasBands && series.low ? [...series.low, ...series.high] : series.values));
  const shown = [0, ...ends, ...(median ?? [])].filter((value) => value !== null);
  const [least, most] = [Math.min(...shown) - 0.03, Math.max(...shown) + 0.03];
  const x = (year) => left + ((right - left) * (year - years[0])) / (years.at(-1) - years[0]);
  const y = (value) => bottom - ((bottom - top) * (value - least)) / (most - least);
  const points = (values) => values.map((value, at) => (value === null ? null : `${x(years[at])},${y(value)}`));
  const [from, to] = corpus.window ? [Math.max(left, x(corpus.window[0])), Math.min(right, x(corpus.window[1]))] : [0, 0];
  const round = ticks(years[0], years.at(-1), width / 60, 1);
  const dates = round.length > 1 ? round.map((year) => [year, year]) : [0, -1].map((end) => [years.at(end), corpus.periods.at(end)]);
  const every = Math.ceil((years.length * 45) / width);

  function band({ low, high }, place) {
    const outline = [...points(low), ...points(high).reverse()].filter(Boolean).join(" ");
    return svg("polygon", { class: "band", fill: COLOURS[place % COLOURS.length], points: outline });
  }
  function line(series, place) {
    const own = points(series.values);
    const size = (at) => (series.weights ? 0.35 + 0.85 * Math.sqrt(series.weights[at] / Math.max(...series.weights)) : 1);
    const isMarked = (at) => (at + place) % (series.low ? every : Math.ceil(every / 3)) === 0 || !(own[at - 1] || own[at + 1]);
    return styled(series, place, own, own.flatMap((point, at) => (point && isMarked(at) ? [[point, size(at)]] : [])));
  }
  const label = `The ${corpus.axis} bias of ${all.map(({ name }) => name).join(", ")} over time. A table below has the numbers.`;
  return svg(
    "svg",
    { class: "plot", width, height: bottom + 44, role: "img", "aria-label": label },
    from < to && svg("rect", { class: "window", x: from, y: top, width: to - from, height: bottom - top }),
    ticks(least, most, 7, 0.01).map((value) => [
      svg("line", { class: value ? "grid" : "zero", x1: left, x2: right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value ? signed(value) : "0"),
    ]),
    dates.map(([year, name]) => svg("text", { x: x(year), y: bottom + 38, "text-anchor": "middle" }, `${name}`)),
    hasBands && all.map((series, place) => series.low && band(series, place)),
    median && medianLine(points(median)),
    all.map(line),
    svg("text", { x: left, y: top - 6, "font-weight": "bold" }, `↑\u200e ${corpus.poles[1]}`),
    svg("text", { x: left, y: bottom + 16, "font-weight": "bold" }, `↓\u200e ${corpus.poles[0]}`),
  );
}

function explanation(corpus, all, hasBands) {
  const [modelled, observed] = [all.some(({ low }) => low), all.some(({ low }) => !low)];
  const [negative, positive] = corpus.poles.map(isolated);
  return [
    modelled && note(
      html("b", {}, "Filled markers"), " give the model's smoothed estimate of a word's lean: the cosine of its vector with the latest direction from ",
      negative, " to ", positive, ", on a scale from −1 to +1. ",
      hasBands
        ? `Shading is the ${corpus.band ?? "band"} of uncertainty. Most of that is about the direction itself, and so is shared by all periods.`
        : `The bands of uncertainty are drawn for up to ${MOST_BANDS} such curves.`,
    ),
    observed && note(
      html("b", {}, "Hollow markers"), " give the mean lean of the words that stand beside a term in each period. They are not smoothed, ",
      "and a small marker rests on little text, so it may lie far out. Groups and categories have only this measure.",
      modelled && " It is put on the model's scale but is another measure, so read no meaning into a gap between the two kinds.",
    ),
    corpus.window && note(`The grey years, ${corpus.windowName}, were chosen beforehand for a test.`),
  ];
}

function numbers(corpus, all) {
  const cell = ({ values, low, high }, at) => (values[at] === null ? "" : signed(values[at]) + (low ? ` (${signed(low[at])} to ${signed(high[at])})` : ""));
  const rows = corpus.periods.map((name, at) => [name, ...all.map((series) => cell(series, at))]);
  return table("numbers", ["period", ...all.map(seriesName)], rows);
}

function chart(corpus, asked, width) {
  const all = asked.slice(0, MOST_CURVES);
  const modelled = all.filter(({ low }) => low).length;
  const [median, hasBands] = [modelled ? corpus.baseline : null, modelled <= MOST_BANDS];
  const key = (sample, name) => html("li", {}, svg("svg", { width: 44, height: 14, "aria-hidden": true }, sample), html("span", {}, name));
  const keys = all.map((series, place) => key(styled(series, place, ["0,7", "44,7"], [["22,7", 1]]), seriesName(series)));
  return [
    corpus.caution && html("p", { class: "warning" }, corpus.caution),
    html("ul", { class: "legend" }, keys, median && key(medianLine(["0,7", "44,7"]), "median of all words")),
    plot(corpus, all, { width, median, hasBands }),
    asked.length > all.length && note(`Only the first ${all.length} of ${asked.length} curves are drawn. Remove a term or a group to see the others.`),
    explanation(corpus, all, hasBands),
  ];
}
