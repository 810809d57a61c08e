// What the explorers share. A user's text only ever becomes text nodes and attributes' values.
const byId = (id) => document.getElementById(id);
const bytesOf = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const unpack = (text) => new Response(new Blob([bytesOf(text)]).stream().pipeThrough(new DecompressionStream("deflate"))).json();

// Children may be nested in lists, and those that are null or false are left out.
const present = (children) => children.flat(Infinity).filter((child) => child || child === "");
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const show = (id, ...children) => byId(id).replaceChildren(...present(children));
const isolated = (text) => html("bdi", {}, text);
const quoted = (text) => ["“", isolated(text), "”"];
const note = (...children) => html("p", { class: "note" }, children);
const button = (label, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, label);
const buttons = (words, choose) => words.map((word) => [button(word, () => choose(word), { dir: "auto" }), " "]);
const joined = (items, joint = ", ") => items.map((item, at) => [at > 0 && joint, item]);
const signed = (value) => (value <= -0.005 ? "−" : "+") + Math.abs(value).toFixed(2);
const whole = (number) => number.toLocaleString("en");

function table(name, headings, rows) {
  const head = html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)));
  const body = rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))));
  return html("div", { class: "scroll" }, html("table", { class: name }, html("thead", {}, head), html("tbody", {}, body)));
}

const tidy = (text) => text.replace(/[\p{Cf}\p{Cc}]/gu, (sign) => (/[\s\u200c\u200d]/.test(sign) ? sign : "")).replace(/\s+/g, " ").trim().normalize("NFC");
const spelt = (text) => tidy(text).toLowerCase();
const bare = (word) => spelt(word).normalize("NFD").replace(/\p{M}/gu, "");

// This finds words by their start, or by what is left once each has lost its accents and at most one letter.
class Spellings {
  constructor(words) {
    this.words = words;
  }

  matching(test) {
    this.bareWords ??= this.words.map(bare);
    return this.words.filter((_, row) => test(this.bareWords[row]));
  }

  starting(text) {
    const start = bare(text);
    return start ? this.matching((other) => other.startsWith(start)).slice(0, 8) : [];
  }

  near(text) {
    const shortenings = (word) => [word, ...Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1))];
    const start = bare(text.slice(0, 60));
    const own = new Set(shortenings(start));
    const similar = (other) => Math.abs(other.length - start.length) < 2 && shortenings(other).some((one) => own.has(one));
    const parts = start.split(/[ |]+/);
    const found = [this.matching((other) => parts.includes(other)), this.starting(text).slice(0, 4), this.matching(similar)];
    return [...new Set(found.flat())].slice(0, 8);
  }
}

// The form `id` offers the words that `spellings()` has, and hands on what is entered or picked.
function searchForm(id, spellings, enter) {
  const [form, input, list] = [byId(id), byId(id).querySelector("input"), byId(id).querySelector("datalist")];
  const submit = () => {
    const text = tidy(input.value);
    input.value = "";
    list.replaceChildren();
    if (text) enter(text);
  };
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  input.addEventListener("input", ({ inputType }) => {
    const isPicked = [undefined, "insertReplacementText"].includes(inputType);
    if (isPicked && [...list.options].some(({ value }) => value === input.value)) submit();
    else list.replaceChildren(...spellings().starting(input.value).map((value) => html("option", { value })));
  });
}

// The menu `id` chooses among things that have an id and a name. It is hidden if there is only one.
function menu(id, things, choose) {
  show(id, things.map((thing) => html("option", { value: thing.id, dir: "auto" }, thing.name)));
  byId(id).closest("label").hidden = things.length < 2;
  byId(id).addEventListener("change", () => choose(byId(id).value));
}

// A command is quoted for a POSIX shell, such as bash or zsh.
function commandBox(kind, parts) {
  const quote = (part) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(part) ? part : `'${part.replaceAll("'", `'"'"'`)}'`);
  const code = html("code", { class: kind, dir: "ltr" }, ["genderlens", ...parts].map(quote).join(" "));
  async function copy({ target }) {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      target.textContent = "Copied";
    } catch {
      target.textContent = "Selected";
    }
  }
  return html("div", { class: "command" }, code, button("Copy", copy));
}

// The fragment is #ANCHOR?KEY=VALUE&..., and each explorer has keys of its own.
function readFragment(url = location.href) {
  const [, anchor, query] = new URL(url).hash.match(/^#?([^?]*)\??(.*)$/s);
  return { anchor, query };
}

// Call `draw` with the fragment's values, now and whenever they change. Return the function that changes them.
function keepInFragment(anchor, keys, draw) {
  let drawn;
  function update() {
    const values = new URLSearchParams(readFragment().query);
    const state = Object.fromEntries(keys.map((key) => [key, values.getAll(key)]));
    if (drawn !== (drawn = JSON.stringify(state))) draw(state);
  }
  // An entry of the history gets a state when it is first seen. The browser cannot find an anchor that has values.
  function arrive(before) {
    const { anchor: target, query } = readFragment();
    const isNew = !history.state?.[anchor];
    const kept = isNew && !query && before ? `#${target}?${before}` : location.href;
    history.replaceState({ ...history.state, [anchor]: true }, "", kept);
    update();
    if (isNew && query) byId(target)?.scrollIntoView();
  }
  addEventListener("hashchange", ({ oldURL }) => arrive(readFragment(oldURL).query));
  arrive();
  return (changes) => {
    const values = new URLSearchParams(readFragment().query);
    for (const [key, own] of Object.entries(changes)) {
      values.delete(key);
      own.forEach((value) => values.append(key, value));
    }
    if (`#${anchor}?${values}` !== location.hash) history.pushState(history.state ?? { [anchor]: true }, "", `#${anchor}?${values}`);
    update();
  };
}
