// Searches SECTIONS (searchindex.js), the plain text of the book. The sections that teach the ideas
// named in the query (names.js) come first, and then those in which every term occurs.
"use strict";

// A word matches its singular and its plural; a long one matches any ending.
function wordPattern(word) {
  if (!/^\w/.test(word)) return word;
  const root = singular(word);
  return `\\b${root.replace(/z$/, "[zc]")}${root.length < 5 ? "(?:e?s?)\\b" : "\\w*"}`;
}

const phrasePattern = (phrase) => wordsOf(phrase).map(wordPattern).join("[ –—(-]*");

// An idea is looked for as it was typed, and as this edition calls it.
function pattern({ text, idea }) {
  return new RegExp((idea ? [termOf(idea), text] : [text]).map(phrasePattern).join("|"), "g");
}

const FOLDED = SECTIONS.map((section) => ({ section, title: fold(section.title), text: fold(section.text) }));

// How each section of the book answers the terms.
function weigh(terms, phrase) {
  const patterns = terms.map(pattern);
  return FOLDED.map(({ section, title, text }) => {
    const inTitle = patterns.map((each) => title.search(each) >= 0);
    const inText = patterns.map((each) => [...text.matchAll(each)]);
    const has = terms.map((_, i) => inTitle[i] || inText[i].length > 0);
    const titled = inTitle.every(Boolean);
    const phraseAt = text.indexOf(phrase);
    const score =
      (titled ? (section.page ? 20 : 30) : 0) +
      (phraseAt < 0 ? 0 : 10) +
      (/(^|\/)\d/.test(section.url) && !section.url.startsWith("exercises/") ? 12 : 0) + // a chapter
      Math.min(9, ...inText.map((each) => each.length));
    const hits = inText.flat().sort((a, b) => a.index - b.index);
    const focus = terms.length > 1 && phraseAt >= 0 ? phraseAt : (hits[0]?.index ?? 0);
    return { section, has, titled, score, hits, focus };
  });
}

// Chinese is typed without spaces: where a whole run is not in the book, look for its words.
function splitIfAbsent(term) {
  if (term.idea || !Intl.Segmenter || FOLDED.some(({ text }) => text.includes(term.text))) return [term];
  const words = new Intl.Segmenter("zh", { granularity: "word" }).segment(term.text);
  const terms = [...words].map(({ segment }) => ({ text: segment }));
  return terms.some(({ text }) => text.length > 1) ? terms : [term]; // single characters are everywhere
}

function search(query) {
  const phrase = fold(query).trim();
  const isInBook = (word) => FOLDED.some(({ title, text }) => title.includes(word) || text.includes(word));
  const words = wordsOf(phrase).map((word) => respell(word, isInBook));
  const terms = termsOf(words).flatMap(splitIfAbsent);
  if (!terms.length) return [];
  const weighed = weigh(terms, phrase);
  const found = weighed.filter(({ has }) => has.every(Boolean)).sort((a, b) => b.score - a.score);

  // Of several ideas, the one that the book mentions least is what the query is about.
  const mentions = (term) => weighed.filter(({ has }) => has[terms.indexOf(term)]).length;
  const named = terms.filter(({ idea }) => idea).sort((a, b) => mentions(a) - mentions(b));
  const isOneName = terms.length === 1 && named.length === 1;
  const ideas = [...(isOneName ? [] : ideasWithPart(words)), ...named.map(({ idea }) => idea)];
  const teaching = ideas.flatMap((idea) => {
    const result = weighed.find(({ section }) => section.url === idea.url);
    if (result) result.idea ??= idea;
    return result ?? []; // a preview lacks pages
  });
  // Whoever types a section's title, and not just names, wants that section.
  const saysMore = terms.length > Math.max(1, named.length);
  const titled = found.filter((each) => saysMore && each.titled);
  return [...new Set([...titled, ...teaching, ...found])];
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function excerpt({ section: { text }, hits, focus }) {
  const reach = document.documentElement.lang.startsWith("zh") ? 30 : 70;
  // Cut between words. Chinese can be cut anywhere.
  const cut = (at) => at + text.slice(at).match(/^[\p{Script=Latin}\p{P}\d]*/u)[0].length;
  let position = focus > reach ? Math.min(focus, cut(focus - reach)) : 0;
  const end = cut(position + 3 * reach);
  const paragraph = element("p", position ? "…" : "");
  for (const hit of hits) {
    if (hit.index < position || hit.index >= end) continue;
    const after = hit.index + hit[0].length;
    paragraph.append(text.slice(position, hit.index), element("mark", text.slice(hit.index, after)));
    position = after;
  }
  paragraph.append(text.slice(position, end), end < text.length ? "…" : "");
  return paragraph;
}

// Says why a section is first, to a reader who typed a name that the book does not use.
function meaning(idea) {
  const paragraph = element("p", element("b", termOf(idea)), " · ", idea.meaning);
  paragraph.className = "meaning";
  return paragraph;
}

function show(query) {
  const results = document.getElementById("search-results");
  const items = search(query).map((result) => {
    const { page, title, url } = result.section;
    const link = element("a", page ? `${page} › ${title}` : title);
    link.href = url;
    return element("li", link, result.idea ? meaning(result.idea) : "", excerpt(result));
  });
  const summary = items.length ? results.dataset.count : results.dataset.none;
  results.querySelector("[role=status]").textContent = query && summary.replace("%s", items.length);
  results.querySelector("ul").replaceChildren(...items);
}

const field = document.querySelector(".bd-search-container input");
field.value = new URLSearchParams(location.search).get("q") ?? "";
field.focus();
show(field.value);
