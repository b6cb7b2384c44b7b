"use strict";
(() => {
  const COLOURS = 8;
  const MOST_OTHERS = 30;
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const grouped = (number) => number.toLocaleString("en");
  const percent = (share) =>
    share <= 0 ? "0%" : share >= 1 ? "100%" : Math.min(Math.max(share * 100, 0.1), 99.9).toFixed(1) + "%";
  const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

  // One document. Its text comes cut into segments, inside which nothing ever differs.
  class Checked {
    constructor(article) {
      this.find = (selector) => article.querySelector(selector);
      Object.assign(this, JSON.parse(article.dataset.counts));
      const marks = all(article, ".map i");
      this.segments = all(article, ".hit").map((link, at) => (
        { link, mark: marks[at], from: +link.dataset.from, to: +link.dataset.to }
      ));
      this.sources = all(article, "[data-source]");
      this.switches = all(article, "[role=switch]");
      this.panel = this.find(".evidence");
      const cards = new Map(all(article, ".pair").map((card) => [+card.dataset.card, card]));
      const starting = new Map(this.segments.map((segment, at) => [segment.from, at]));
      for (const match of this.matches) {
        match.card = cards.get(match.number);
        match.segments = [];
        for (let at = starting.get(match.from); this.segments[at]?.to <= match.to; at++) {
          match.segments.push(this.segments[at]);
        }
      }
      article.addEventListener("change", () => this.count());
      article.addEventListener("click", (event) => this.click(event));
      this.count();
    }

    count() {
      const isOn = (item) => item.querySelector("input")?.checked;
      const reasons = this.switches.filter((s) => s.checked).map((s) => s.parentNode.dataset.reason);
      const counted = this.sources.map((item) => (isOn(item) ? new Set() : null));
      for (const segment of this.segments) segment.best = segment.any = null;
      for (const match of this.matches) {
        const zones = match.zones.filter((zone) => reasons.includes(zone[2]));
        for (const segment of match.segments) {
          segment.any ??= match;
          const isExcused = zones.some(([from, to]) => from <= segment.from && segment.to <= to);
          if (isExcused || match.isDismissed || !counted[match.source]) continue;
          segment.best ??= match;
          counted[match.source].add(segment);
        }
      }
      const sum = (segments) => [...segments].reduce((total, { from, to }) => total + to - from, 0);
      const words = this.words + (reasons.includes("template") ? 0 : this.template);
      const matched = sum(this.segments.filter((segment) => segment.best));
      const share = (part) => percent(part / Math.max(words, 1));
      this.find(".now").textContent = share(matched);
      if (!this.isUnread) this.find(".percent").textContent = share(matched);
      this.find(".tally").textContent = `${grouped(matched)} of ${grouped(words)} words match`;
      this.sources.forEach((item, at) => {
        item.querySelector(".share").textContent = share(sum(counted[at] ?? []));
      });
      this.paint();
      this.listChanges();
    }

    paint() {
      const shown = new Set();
      let before;
      for (const segment of this.segments) {
        const { link, mark, best } = segment;
        const match = (segment.match = best ?? segment.any);
        mark.className = `c${match.source % COLOURS}${best ? "" : " off"}`;
        link.className = `hit ${mark.className}`;
        link.classList.toggle("current", Boolean(this.current?.segments.includes(segment)));
        link.dataset.match = mark.dataset.match = match.number;
        link.tabIndex = match === before ? -1 : 0;
        if (match === before) delete link.dataset.badge;
        else link.dataset.badge = match.source + 1;
        shown.add((before = match));
      }
      this.shown = [...shown];
      for (const match of this.matches) match.card.classList.toggle("shown", shown.has(match));
    }

    // Whatever moved the percentage is spelled out, and printed with it.
    listChanges() {
      const changes = this.switches.filter((s) => s.checked !== s.defaultChecked).map((s) => {
        const item = s.parentNode;
        const isDismissed = item.dataset.source && !s.checked;
        return `${isDismissed ? "Dismissed" : "Counted"}: ${item.dataset.name}`;
      });
      for (const match of this.matches.filter((match) => match.isDismissed)) {
        const place = match.card.querySelector(".place").textContent;
        changes.push(`Dismissed: the passage at ${place}, for ${this.sourceName(match)}`);
      }
      this.find(".changes").hidden = changes.length === 0;
      this.find(".changes ul").replaceChildren(...changes.map((change) => element("li", change)));
      if (this.current) {
        this.find("[data-do=dismiss]").textContent = this.current.isDismissed ? "Restore" : "Dismiss";
      }
    }

    sourceName(match) {
      return this.sources[match.source].dataset.name;
    }

    open(match) {
      if (!match) return;
      this.current?.card.classList.remove("current");
      this.current = match;
      match.card.classList.add("current");
      const others = this.matches.filter((m) => m !== match && m.from < match.to && match.from < m.to);
      const buttons = others.slice(0, MOST_OTHERS).map((other) => {
        const button = element("button", `${other.source + 1}. ${this.sourceName(other)}`);
        button.dataset.match = other.number;
        return button;
      });
      const rest = others.length > MOST_OTHERS ? ` and ${others.length - MOST_OTHERS} more` : "";
      this.find(".others").replaceChildren(others.length ? "Also in: " : "", ...buttons, rest);
      this.panel.classList.add("open");
      this.panel.scrollTop = 0;
      this.count();
      match.segments[0].link.scrollIntoView({ block: "nearest" });
      this.panel.focus({ preventScroll: true });
    }

    close() {
      if (!this.current) return;
      this.current.card.classList.remove("current");
      this.current.segments[0].link.focus();
      this.current = null;
      this.panel.classList.remove("open");
      this.paint();
    }

    step(by, among = this.shown) {
      const known = among.indexOf(this.current);
      const at = known >= 0 ? known : among.indexOf(this.current?.segments[0].match);
      this.open(among.at(at < 0 ? Math.min(by, 0) : (at + by) % among.length));
    }

    click(event) {
      const target = event.target.closest("[data-match], [data-do]");
      if (!target) return;
      event.preventDefault();
      const actions = {
        next: () => this.step(1),
        previous: () => this.step(-1),
        close: () => this.close(),
        source: () => {
          const source = +target.closest("[data-source]").dataset.source;
          const own = this.matches.filter((match) => match.source === source);
          this.step(1, own.sort((a, b) => a.from - b.from));
        },
        dismiss: () => {
          this.current.isDismissed = !this.current.isDismissed;
          this.count();
        },
        reset: () => {
          for (const input of this.switches) input.checked = input.defaultChecked;
          for (const match of this.matches) match.isDismissed = false;
          this.count();
        },
      };
      if (target.dataset.do) actions[target.dataset.do]();
      else this.open(this.matches.find((match) => match.number === +target.dataset.match));
    }
  }

  // A batch shows one sheet at a time: its summary, or a document.
  const sheets = all(document, ".sheet");
  const checked = new Map();
  let active;
  function show(id) {
    const sheet = sheets.find((sheet) => sheet.id === id) ?? sheets[0];
    for (const other of sheets) other.classList.toggle("open", other === sheet);
    const article = sheet.querySelector("article");
    if (article && !checked.has(article)) checked.set(article, new Checked(article));
    active = checked.get(article);
    return sheet;
  }

  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-do=print]")) window.print();
    const link = event.target.closest("a[href^='#sheet'], a.back");
    if (!link) return;
    event.preventDefault();
    show(link.hash.slice(1)).focus();
    window.scrollTo(0, 0);
    // A report inside another page has no address of its own.
    if (window.top === window) window.location.hash = link.hash;
  });
  window.addEventListener("hashchange", () => show(window.location.hash.slice(1)));
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    if (key === "escape") active?.close();
    if (key === "n" || key === "p") active?.step(key === "n" ? 1 : -1);
  });
  document.body.classList.add("live");
  show(window.location.hash.slice(1));
})();
