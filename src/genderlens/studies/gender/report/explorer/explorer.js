// The explorer of nouns. The page is drawn from the fragment, and every control only changes that.
const languages = data.map((stored) => ({
  ...stored,
  byWord: new Map(stored.nouns.map((noun) => [noun.word, noun])),
  spellings: new Spellings(stored.nouns.map(({ word }) => word)),
}));
let language;

const lookUp = (word) => change({ language: languages.length > 1 ? [language.id] : [], noun: [word] });
const linked = (words) => words.map((word) => (language.byWord.has(word) ? buttons([word], lookUp) : [html("span", { class: "plain", dir: "auto" }, word), " "]));
const sentence = (...children) => html("p", {}, children);

function label(noun) {
  const { genders, sources } = language;
  const { doubt } = noun;
  return [
    html("h3", {}, isolated(noun.word), ` is ${noun.gender ? genders[noun.gender] : "not labelled"}`),
    sentence(
      noun.gender ? `The label comes from ${sources[noun.source]}. ` : `It was left out: ${noun.left_out}. `,
      doubt && `It is in doubt: the words that agree with it suggest ${genders[doubt.agreement] ?? doubt.agreement} (${Math.round(100 * doubt.probability)}%). `,
      `It occurs ${whole(noun.tokens ?? 0)} times as a noun${noun.homograph ? ", and its spelling is often another word" : ""}. `,
      noun.class && ["Its class in the wordnet, a dictionary of meanings, is ", quoted(noun.class), ". "],
      noun.ending && ["It is derived with the ending ", quoted(noun.ending), ". "],
      noun.used_in ? `It is used in: ${noun.used_in.join("; ")}.` : "It is used in no test.",
    ),
    noun.relatives && sentence("Its variants, compounds and derivatives: ", linked(noun.relatives)),
  ];
}

function predictions({ gender, predictions = {}, dimension = {} }) {
  function answers(own) {
    if (!own?.held_out) return "never held out";
    const right = gender === "f" ? own.feminine : own.held_out - own.feminine;
    if (own.held_out === 1) return `${own.feminine ? "feminine" : "masculine"}, which is ${right ? "right" : "wrong"}`;
    return `right in ${right} of ${own.held_out}`;
  }
  const runs = Object.entries(language.runs).filter(([run]) => run in predictions || run in dimension);
  if (!runs.length) return note("No classifier was tested on this noun.");
  const hasScores = runs.some(([run]) => run in dimension);
  const rows = runs.map(([run, name]) => [name, answers(predictions[run]), ...(hasScores ? [run in dimension ? signed(dimension[run]) : ""] : [])]);
  return [
    html("h4", {}, "Can its gender be told from its contexts?"),
    table("predictions", ["text", "the classifier's answer", ...(hasScores ? ["score"] : [])], rows),
    note(
      "Each row is a version of the corpus; lemmatised words are put in their dictionary form. ",
      "An answer counts only if the noun was held out, so that it had no part in training or choosing that classifier.",
      hasScores && " The score is its place on the direction that best parts the genders of other nouns, in standard deviations; above 0 is feminine.",
      language.seeds > 1 && ` The paper's classifiers and the scores are those of the first of ${language.seeds} seeds.`,
    ),
  ];
}

function company({ adjectives, score, neighbours = {} }) {
  const rows = adjectives?.map(([word, count, rating]) => [isolated(word), whole(count), rating?.toFixed(1) ?? "not rated"]);
  const lists = Object.entries(neighbours).map(([condition, words]) => [language.conditions[condition], linked(words)]);
  return [
    rows && [
      html("h4", {}, "Its most frequent adjectives"),
      table("adjectives", ["adjective", "uses", "rating"], rows),
      note(
        `A rating is people's judgement of the adjective, or of its English translations, on the scale “${language.scale}”.`,
        language.scale === "gender" && " Higher is more feminine.",
        score !== undefined && ` All of this noun's rated adjectives have the mean ${score.toFixed(2)}.`,
      ),
    ],
    lists.length > 0 && [html("h4", {}, "Words that are used most like it"), table("predictions neighbours", ["text", "nearest words"], lists)],
  ];
}

function command(word, purpose) {
  const parts = word.startsWith("-") ? ["noun", "--language", language.id, "--", word] : ["noun", word, "--language", language.id];
  return [sentence(`This command ${purpose}. Run it in the workspace's folder.`), commandBox("noun", parts)];
}

function lacking(text) {
  const near = language.spellings.near(text);
  return html(
    "div",
    { class: "lacking" },
    sentence(
      quoted(text),
      ` is not among the ${whole(language.nouns.length)} nouns that this report keeps: the paper's evaluation nouns, and the most frequent others.`,
      near.length > 0 && [" Near matches: ", buttons(near, lookUp)],
    ),
    command(text, "looks up any noun of the corpus, in any of its forms"),
  );
}

// With an empty fragment, this shows the most frequent evaluation noun of the first language that has enough data.
function draw(state) {
  language = languages.find(({ id }) => id === state.language[0]) ?? languages.find(({ caution }) => !caution) ?? languages[0];
  byId("language").value = language.id;
  const first = language.nouns.slice(0, language.evaluated).reduce((best, noun) => (noun.tokens > best.tokens ? noun : best));
  const text = tidy(state.noun[0] ?? "") || first.word;
  const noun = language.byWord.get(spelt(text).replaceAll(" ", "_"));
  show(
    "noun-found",
    language.caution && html("p", { class: "warning" }, language.caution),
    noun ? [label(noun), predictions(noun), company(noun), command(noun.word, "also prints sentences with it")] : lacking(text),
  );
}

menu("language", languages, (id) => change({ language: [id], noun: [] }));
const change = keepInFragment("nouns", ["language", "noun"], draw);
searchForm("noun-search", () => language.spellings, lookUp);
