// The explorer of words. The page is drawn from the fragment, and every control only changes that.
const MOST_OFFERED = 12;
const corpora = data.map((stored) => new Corpus(stored));
const opened = new Set();
let corpus, terms, groups;

// An empty term in the fragment says that none is chosen. With no term at all, the first two are.
function read(state) {
  corpus = corpora.find(({ id }) => id === state.corpus[0]) ?? corpora[0];
  const followed = corpus.followed.filter(({ hasCurve, kind }) => hasCurve && kind !== "text");
  const first = followed.length ? followed.slice(0, 2) : [corpus.find(corpus.words[0])];
  const found = state.term.length ? state.term.map(tidy).filter(Boolean).map((text) => corpus.find(text)) : first;
  terms = [...new Map(found.map((term) => [term.name, term])).values()];
  groups = corpus.groups.filter((group) => state.group.includes(group));
}

const names = () => terms.map(({ name }) => name);
function choose(chosen, changes = {}) {
  const term = chosen.length ? [...new Set(chosen)] : [""];
  change({ corpus: corpora.length > 1 ? [corpus.id] : [], term, group: groups, ...changes });
}

function add(text) {
  const parts = corpus.find(text).kind ? [text] : text.split(/[,;]/).map(tidy).filter(Boolean);
  choose([...names(), ...parts.map((part) => corpus.find(part).name)]);
}

function addFromBelow(text) {
  add(text);
  byId("words").scrollIntoView();
}

function choices() {
  const remove = (name) => button([isolated(name), " ×"], () => choose(names().filter((other) => other !== name)), { "aria-label": `Remove ${name}` });
  const others = corpus.followed.filter((term) => term.hasCurve && !terms.includes(term));
  const offered = [...others.filter(({ kind }) => kind === "term").slice(0, MOST_OFFERED), ...others.filter(({ kind }) => kind !== "term").slice(-MOST_OFFERED)];
  function box(group) {
    const toggle = () => {
      choose(names(), { group: corpus.groups.filter((other) => groups.includes(other) !== (other === group)) });
      byId("choices").querySelectorAll("input")[corpus.groups.indexOf(group)].focus();
    };
    return html("label", {}, html("input", { type: "checkbox", value: group, checked: groups.includes(group), change: toggle }), " ", isolated(group));
  }
  return [
    html("p", { class: "chosen" }, terms.length ? names().map((name) => [remove(name), " "]) : "Add a word to see its curve."),
    offered.length > 0 && html("p", { class: "note offered" }, "Followed and tested in this report: ", buttons(offered.map(({ name }) => name), add)),
    corpus.by && html("p", { class: "groups" }, "A curve for each group by ", isolated(corpus.by), ":", corpus.groups.map(box)),
  ];
}

const allSeries = () => terms.filter(({ hasCurve }) => hasCurve).flatMap((term) => corpus.seriesOf(term, groups));
let drawnAt;
function drawChart() {
  const series = allSeries();
  drawnAt = byId("words").clientWidth;
  show("chart", series.length > 0 && chart(corpus, series, drawnAt || 760));
}

function folded(key, summary, content) {
  const toggle = ({ target }) => opened[target.open ? "add" : "delete"](key);
  return html("details", { open: opened.has(key), toggle }, html("summary", {}, summary), content);
}

function draw(state) {
  read(state);
  byId("corpus").value = corpus.id;
  const isShort = (term) => !term.hasCurve || (groups.length && !term.byGroup?.some(([group]) => groups.includes(group)));
  const replacing = (term) => (other) => choose(names().map((name) => (name === term.name ? other : name)));
  const drawn = terms.filter(({ hasCurve }) => hasCurve);
  const contents = { term: ": sentences and neighbours", category: ": its terms", text: "" };
  show("choices", choices());
  show("lacking", terms.filter(isShort).map((term) => html("div", { class: "lacking" }, lacking(corpus, term, replacing(term)))));
  drawChart();
  show(
    "terms",
    drawn.map((term) => folded(term.name, [headline(corpus, term), contents[term.kind]], describe(corpus, term, groups, addFromBelow))),
    drawn.length > 0 && folded(null, "The numbers", numbers(corpus, allSeries())),
  );
}

menu("corpus", corpora, (id) => choose(names(), { corpus: [id], group: [] }));
const change = keepInFragment("explorer", ["corpus", "term", "group"], draw);
searchForm("word-search", () => corpus.spellings, add);
addEventListener("resize", () => drawnAt !== byId("words").clientWidth && drawChart());
