// The download links point to the files beside the page. Where the page is without them, as when it was mailed, each
// link that can be made from the page itself is made on a click, and the others are hidden.

const SCALE = 2;

function png(image) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [SCALE * image.naturalWidth, SCALE * image.naturalHeight];
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}

// An apostrophe keeps a spreadsheet from reading a word as a formula.
function quoted(cell) {
  const text = cell.textContent.trim();
  const isFormula = /^[=@+-]/.test(text) && !cell.classList.contains("number");
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

// This is the table as the page shows it.
function csv(table) {
  const lines = [...table.rows].map(row => [...row.cells].map(quoted).join(","));
  return URL.createObjectURL(new Blob(["\ufeff", lines.join("\r\n"), "\r\n"], { type: "text/csv" }));
}

const MAKERS = {
  svg: owner => owner.querySelector("img").src,
  png: owner => png(owner.querySelector("img")),
  csv: owner => csv(owner.querySelector("table")),
};

function serveFromPage() {
  document.body.classList.add("alone");
  for (const link of document.querySelectorAll(".downloads a")) {
    const make = MAKERS[link.download.split(".").at(-1)];
    const owner = link.closest("figure, .grid");
    if (make && owner) link.addEventListener("click", () => { link.href = make(owner); });
    else link.hidden = true;
  }
}

// A figure is enlarged while it has the focus. If a link took that away, the link would move from under the pointer.
for (const link of document.querySelectorAll("figure .downloads a")) {
  link.addEventListener("mousedown", event => event.preventDefault());
}

const beside = document.querySelector('.downloads a[download$=".svg"]');
if (beside) Object.assign(new Image(), { onerror: serveFromPage, src: beside.href });
