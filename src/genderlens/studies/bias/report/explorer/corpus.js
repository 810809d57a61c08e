// One corpus of the explorer: its terms, with their curves, neighbours and sentences.
const termKey = (text) => spelt(text).replace(/ ?\| ?/g, "|");

class Corpus {
  constructor(stored) {
    Object.assign(this, stored);
    this.curves = new Int16Array(bytesOf(stored.curves).buffer);
    this.neighbours = new (stored.wide ? Uint32Array : Uint16Array)(bytesOf(stored.neighbours).buffer);
    this.passages = new Map(stored.passages);
    this.terms = new Map(this.words.map((name, row) => [name, { name, row, kind: "term", count: this.counts[row] }]));
    for (const own of this.followed) this.terms.set(own.name, { ...this.terms.get(own.name), ...own, isFollowed: true });
    for (const term of this.terms.values()) term.hasCurve = term.row !== undefined || Boolean(term.scores);
    this.followed = this.followed.map(({ name }) => this.terms.get(name));
    this.byKey = new Map([...this.terms.values()].reverse().map((term) => [termKey(term.name), term]));
    this.spellings = new Spellings([...this.terms.values()].filter((term) => term.hasCurve).map((term) => term.name));
  }

  // A category can also be found by its name alone, unless that is a word.
  find(text) {
    const found = this.terms.get(text) ?? this.byKey.get(termKey(text)) ?? this.byKey.get(termKey(`${text} (category)`));
    return found ?? { name: text, hasCurve: false };
  }

  // The model's curve of a term and the ends of its band. They start in the period in which it first occurs.
  modelled({ row }) {
    const [size, first] = [this.years.length, this.firsts?.[row] ?? 0];
    const part = (at) => this.curves.subarray((3 * row + at) * size, (3 * row + at + 1) * size);
    const [values, low, high] = [0, 1, 2].map((at) => Array.from(part(at), (value, period) => (period < first ? null : value / this.scale)));
    return { values, low, high };
  }

  // A term has a curve for each of the chosen groups if it can, and otherwise one for all texts.
  seriesOf(term, groups) {
    const own = (term.byGroup ?? []).filter(([group]) => groups.includes(group));
    if (own.length) return own.map(([group, scores]) => ({ name: term.name, group, ...scores }));
    const group = groups.length ? "all texts" : null;
    return [{ name: term.name, group, ...(term.row === undefined ? term.scores : this.modelled(term)) }];
  }

  neighboursOf({ row }) {
    const size = this.neighbours.length / this.words.length / this.listed.length;
    const lists = this.listed.map((period, place) => {
      const start = (row * this.listed.length + place) * size;
      return { period, words: Array.from(this.neighbours.subarray(start, start + size), (other) => this.words[other]) };
    });
    return lists.filter(({ period, words }) => words.length && period >= (this.firsts?.[row] ?? 0));
  }

  sentencesOf({ name }) {
    return (this.passages.get(name) ?? []).map(([source, text]) => ({ date: this.sources[source][0], source: this.sources[source][1], text }));
  }
}
