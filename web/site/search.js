// Filters the catalogue by words, or by a pasted error that holds what a signature looks for.

const searchBox = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const signatureList = /** @type {HTMLElement} */ (document.getElementById("signatures"));
const matchCount = /** @type {HTMLElement} */ (document.getElementById("count"));

/** A shorter literal, such as "error", turns up in lines about anything. */
const MIN_LITERAL_LENGTH = 12;

/**
 * @param {string} text
 * @returns {string}
 */
function normalised(text) {
  return text.toLowerCase().replace(/\\+"/g, '"').replace(/\s+/g, " ").trim();
}

const signatureRows = [...signatureList.querySelectorAll("li")].map((item) => {
  const literals = (item.dataset.literals ?? "").split("\n").map(normalised);
  const heading = normalised(item.textContent ?? "");
  return { item, literals, heading, text: [heading, ...literals, normalised(item.dataset.text ?? "")].join("\n") };
});

/**
 * Zero for no match. Quoted literals weigh most, by their length, then words in the heading, then words anywhere.
 * @param {(typeof signatureRows)[number]} row
 * @param {string} query
 * @returns {number}
 */
function relevance({ literals, heading, text }, query) {
  const words = query.split(" ");
  const quoted = new Set(literals.filter((literal) => literal.length >= MIN_LITERAL_LENGTH && query.includes(literal)));
  const inHeading = words.every((word) => heading.includes(word));
  return [...quoted].join("").length + (inHeading ? 2 : 0) + (words.every((word) => text.includes(word)) ? 1 : 0);
}

function filterSignatures() {
  const query = normalised(searchBox.value);
  const scored = signatureRows.map((row) => ({ item: row.item, score: relevance(row, query) }));
  const matches = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  signatureList.replaceChildren(...matches.map(({ item }) => item));
  matchCount.textContent = matches.length
    ? `${matches.length.toLocaleString("en")} of ${signatureRows.length.toLocaleString("en")}`
    : "Nothing matches. Try fewer words, or analyse the whole output.";
}

searchBox.hidden = false;
searchBox.addEventListener("input", filterSignatures);
// Going back to the page restores the query without an input event.
addEventListener("pageshow", filterSignatures);
