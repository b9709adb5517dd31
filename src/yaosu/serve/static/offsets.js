// Between the service's offsets and places in the page.
// The service counts code points; the DOM counts UTF-16 units, two for an emoji or 𠮷.
// Each paragraph and table cell is one <span data-at>, which holds the offset of its start.

import { $ } from "./dom.js";

const length = (text) => [...text].length;
const runs = () => [...$("text").querySelectorAll("[data-at]")];
const startOf = (run) => Number(run.dataset.at);

/** The offset of a place in the DOM. A place outside the run counts as its nearer end. */
function offsetIn(run, node, offset) {
  const range = new Range();
  range.selectNodeContents(run);
  if (range.comparePoint(node, offset) <= 0) range.setEnd(node, offset);
  return startOf(run) + length(range.toString());
}

/** How many of `all` pass, where those that pass come first. */
function countWhile(all, passes) {
  let [low, high] = [0, all.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(all[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The span that a DOM range covers, or null if it holds none of the document's text. */
export function spanOf(range) {
  // Comparing two places walks the paragraphs between them, so it is done as seldom as can be.
  const all = runs();
  const touched = all.slice(
    countWhile(all, (run) => range.comparePoint(run, run.childNodes.length) < 0),
    countWhile(all, (run) => range.comparePoint(run, 0) <= 0),
  );
  const filled = touched.filter((run) => run.firstChild);
  const spans = filled
    .filter((_, at) => at < 2 || at >= filled.length - 2)
    .map((run) => ({
      start: offsetIn(run, range.startContainer, range.startOffset),
      end: offsetIn(run, range.endContainer, range.endOffset),
    }))
    .filter(({ start, end }) => start < end);
  return spans.length ? { start: spans[0].start, end: spans.at(-1).end } : null;
}

/** Every highlight, with its span. */
export function locateMarks() {
  const marks = [];
  for (const run of new Set([...$("text").querySelectorAll("mark")].map((mark) => mark.parentNode))) {
    let start = startOf(run);
    for (const node of run.childNodes) {
      const end = start + length(node.textContent);
      if (node.nodeName === "MARK") marks.push({ node, start, end });
      start = end;
    }
  }
  return marks;
}

function placeIn(run, units) {
  const walker = document.createTreeWalker(run, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && units > walker.currentNode.length) units -= walker.currentNode.length;
  return [walker.currentNode, units];
}

/** Where `words` stand in the text, each as a function that makes its DOM range. */
export function occurrences(words) {
  const found = [];
  for (const run of words ? runs() : []) {
    const text = run.textContent;
    for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + words.length)) {
      found.push(() => {
        const range = new Range();
        range.setStart(...placeIn(run, at));
        range.setEnd(...placeIn(run, at + words.length));
        return range;
      });
    }
  }
  return found;
}
