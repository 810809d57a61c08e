// What the explorer says of one term: its sentences, its neighbours, and the commands that give more.
const PHRASE = /^ ?\p{L}(?:[\p{L}\p{M}\u200c\u200d]|(?:[-·]|[ '’]+|(?<=\p{sc=Hebrew})["׳״])\p{L})*['’]? ?$/u;
const isTerm = (text) => text.split("|").every((part) => PHRASE.test(part));

function whereToRun({ origin, source, shortened }, parts) {
  const place = { workspace: "Run it in the workspace's folder.", command: "Run it in the folder in which this report's own command was run." }[origin];
  const lacking = shortened.filter((name) => parts.some((part) => part === name || part.endsWith(`=${name}`)));
  return note(
    place,
    source === "model" && " Put the path of the model's corpus in the place of CORPUS.",
    lacking.length > 0 && [" The report does not keep where ", joined(lacking.map(quoted)), " lay, so put the folder back in front."],
  );
}

function followCommand(corpus, term) {
  const { origin, source, follow, key } = corpus.commands;
  const words = [...new Set([...corpus.followed.filter(({ kind }) => kind === "term").map(({ name }) => name), term.name])];
  if (origin === "python") {
    const code = html("code", { class: "follow", dir: "ltr" }, `words=${JSON.stringify(words)}`);
    return html("p", {}, "To follow it, call genderlens.bias on the ", source === "model" ? "model's" : "same", " corpus with ", code, ".");
  }
  const parts = origin === "workspace"
    ? ["run", ...follow, "--set", `${key}=${JSON.stringify(words)}`]
    : ["bias", corpus.commands.corpus, "--words", words.join(","), ...follow];
  const cost = term.row === undefined && !/[ |]/.test(term.name) ? " A word that the model lacks takes a new fit." : "";
  return [html("p", {}, `This command adds it to the terms that are followed and tested, and writes the report anew.${cost}`), commandBox("follow", parts), whereToRun(corpus.commands, parts)];
}

function searchCommand(corpus, name, groups) {
  const { source, search, where } = corpus.commands;
  if (source === "n-grams") return note("This corpus is made of n-grams, which are counts of short runs of words. It has no sentences.");
  const conditions = where.filter(([column]) => !groups.length || column !== corpus.by).concat(groups.map((group) => [corpus.by, group]));
  const filters = conditions.map(([column, value]) => `--where=${column}=${value}`);
  const parts = ["passages", corpus.commands.corpus, name, ...search, ...filters, "--limit", "50"];
  return [html("p", {}, `This command prints up to 50 sentences with it${groups.length ? " from the chosen groups" : ""}.`), commandBox("passages", parts), whereToRun(corpus.commands, parts)];
}

function marked(text, name) {
  const phrases = name.split("|").map((phrase) => phrase.match(/[\p{L}\p{M}]+/gu)?.join("[^\\p{L}]+")).filter(Boolean);
  const parts = phrases.length ? text.split(new RegExp(`(?<![\\p{L}\\p{M}])(${phrases.join("|")})(?![\\p{L}\\p{M}])`, "iu")) : [text];
  return parts.map((part, at) => (at % 2 ? html("mark", {}, part) : part));
}

function sentences(corpus, term) {
  const { source, quotes } = corpus.commands;
  const found = corpus.sentencesOf(term).map(({ date, source, text }) =>
    html("blockquote", {}, html("p", { dir: "auto" }, marked(text, term.name)), note(date, source && ["; ", joined(source.split("; ").map(isolated), "; ")])),
  );
  if (found.length) return [note(`They are picked from its early to its late uses${corpus.by ? " in all groups" : ""}, whatever they say.`), found];
  if (source === "model") return note("This report was made from a stored model, which has no sentences.");
  if (quotes === 0) return note("This report quotes no sentences, since bias.change.quotes is 0.");
  return source === "text" && note(corpus.quotesAll ? "This report has no sentence with it." : "This report was written without the corpus at hand, and has no sentence with it.");
}

// `add` takes a further term.
function describe(corpus, term, groups, add) {
  if (term.kind === "text") return html("p", {}, "This is the mean lean of all the words in the texts.");
  if (term.kind === "category") return html("p", {}, "It pools these terms. Add one to see its sentences: ", buttons(term.members, add));
  const lists = term.row === undefined ? [] : corpus.neighboursOf(term).map(({ period, words }) => [corpus.periods[period], buttons(words, add)]);
  return [
    html("h4", {}, "Sentences"),
    sentences(corpus, term),
    searchCommand(corpus, term.name, groups),
    lists.length > 0 && [html("h4", {}, "Words that are used most like it"), table("neighbours", ["period", "nearest words; choose one to add it"], lists)],
    !term.isFollowed && isTerm(term.name) && corpus.commands.source !== "model" && [html("h4", {}, "Testing its change"), followCommand(corpus, term)],
  ];
}

function headline(corpus, term) {
  const rare = term.count < corpus.rareBelow ? ", too few to rely on" : "";
  return [html("b", {}, isolated(term.name)), term.kind !== "text" && ` occurs ${whole(term.count)} ${term.count === 1 ? "time" : "times"}${rare}`];
}

// Say why a term has no curve, or none for the chosen groups. `replace` takes another term in its place.
function lacking(corpus, term, replace) {
  const { source } = corpus.commands;
  const said = (...children) => html("p", {}, quoted(term.name), children);
  if (term.hasCurve) {
    if (term.isFollowed) return said(" does not occur in the chosen groups, so its curve is that of all texts.");
    return [said(" has no curves by group, since only the terms that a run asks for get those. Its curve is that of all texts."), followCommand(corpus, term)];
  }
  const near = corpus.spellings.near(term.name);
  const matches = near.length > 0 && [" Near matches: ", buttons(near, replace)];
  if (term.isFollowed) return said(` was followed, but has no curve (${term.reason}).`, matches);
  if (!isTerm(term.name)) return said(" is no word of letters, and no phrase of such words.", matches);
  const isPhrase = term.name.split("|").some((part) => part.trim().includes(" "));
  return [
    said(/[ |]/.test(term.name) ? " has no curve yet. A phrase or merged forms get one only when a run asks for them." : ` is not among the model's ${whole(corpus.words.length)} words.`, matches),
    isPhrase && source === "n-grams" ? note("A corpus of n-grams has no running text, so no phrase can be followed in it.") : followCommand(corpus, term),
    html("details", {}, html("summary", {}, "Find it in the corpus"), searchCommand(corpus, term.name, [])),
  ];
}
