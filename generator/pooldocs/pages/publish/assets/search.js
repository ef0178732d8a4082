// Word search ranks a pasted error badly, drops the hyphens of an option, and does not know the reader's pool. So this
// puts direct links above the theme's own results. shortcuts.js picks them, and landing.js shows where they lead.
(() => {
  // The parts of each theme's search. Zensical's are in a shadow tree, and are made after this script has run.
  const THEMES = [
    { box: ".md-search__input", results: ".md-search-result__list", link: "li > a", usesLunr: true, arrowsFollowLinks: true }, // Material
    { box: "#mkdocs-search-query", results: "#mkdocs-search-results", link: "a", usesLunr: true }, // MkDocs
    { box: "dialog [role=combobox][name=search]", results: "dialog [role=listbox]", link: "a" }, // Zensical
  ];
  const COUNT = ".md-search-result__meta, [role=status]"; // the line above the results
  const [VISITS, MOST_VISITS] = ["pooldocs.visits", 20]; // the paths of the pages that were read, latest first
  const script = document.currentScript.src;
  const root = new URL("../../", script);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const list = make("div", { className: "pd-shortcuts" });
  const links = () => [...list.querySelectorAll("a")];
  let search; // the theme's box and results, once the reader has opened them
  let loading;

  function stored(key) {
    try {
      return [...JSON.parse(localStorage.getItem(key) ?? "[]")];
    } catch {
      return []; // storage is switched off
    }
  }

  function rememberVisit() {
    if (/[?&]h=|#(trouble|name)=/.test(location.href)) return; // a search may have led to another pool's page
    try {
      localStorage.setItem(VISITS, JSON.stringify([...new Set([location.pathname, ...stored(VISITS)])].slice(0, MOST_VISITS)));
    } catch {
      // then only the open page tells the reader's pool
    }
  }

  // The path of each page. The links of the open page tell whether the site has `use_directory_urls: false`.
  function pathsOf(pages) {
    const stems = pages.map((page) => `./${page.uri.replace(/\.\w+$/, "")}`);
    const flat = stems.map((stem) => new URL(`${stem}.html`, root).pathname);
    const isFlat = [...document.links].some((link) => link.hash === "" && flat.includes(link.pathname));
    return isFlat ? flat : stems.map((stem) => new URL(`${stem}/`.replace(/\/(index|README)\/$/, "/"), root).pathname);
  }

  async function load() {
    const [module, answer] = await Promise.all([import(new URL("shortcuts.js", script)), fetch(new URL("shortcuts.json", script))]);
    const { pools, pages } = await answer.json();
    pathsOf(pages).forEach((path, index) => (pages[index].path = path));
    return { ...module, pools, pages, pageAt: (path) => pages.find((page) => page.path === path) };
  }

  function linkTo({ page, key, use, text }) {
    // Zensical puts the part after `#` into a selector, where a quotation mark is an error.
    const link = make("a", { href: `${page.path}#${key}=${encodeURIComponent(text.replace(/["\\]/g, " "))}` });
    link.append(make("code", { textContent: text }), ` is ${use} in ${page.title}`);
    return link;
  }

  // If the theme's best result is for another pool, the best one that is not goes on top.
  function bestOwnResult(site, likely) {
    const results = [...search.results.querySelectorAll(search.link)];
    const best = results.find((result) => [null, undefined, ...likely].includes(site.pageAt(result.pathname)?.pool));
    const page = best !== results[0] && site.pageAt(best?.pathname);
    if (!page) return [];
    const section = results.find((result) => result.pathname === best.pathname && result.hash) ?? best;
    return [[make("a", { href: section.href, textContent: `The best result for your pool is in ${page.title}` }), page]];
  }

  async function suggest() {
    const site = await (loading ??= load().catch(() => (loading = undefined))); // the next key tries again
    if (!site) return;
    const query = search.query();
    const read = [location.pathname, ...stored(VISITS)].map((path) => site.pageAt(path)?.pool);
    const likely = site.likelyPools(query, site.pools, [...read, ...stored("pooldocs.cards").map((choice) => choice?.pool)]);
    const direct = site.shortcuts(query, site.pages, likely, site.pageAt(location.pathname));
    const found = direct.length ? direct.map((each) => [linkTo(each), each.page]) : bestOwnResult(site, likely);
    for (const [link, { pool }] of Object.keys(site.pools).length > 1 ? found : []) {
      if (pool) link.append(make("small", { textContent: `Pool ${site.pools[pool].name}, ${site.pools[pool].scheduler}` }));
    }
    const rivals = found.map(([, page]) => page.pool).filter((pool) => likely.includes(pool));
    const mustAsk = found[0]?.[1].pool && new Set(rivals).size > 1;
    const question = mustAsk ? [make("p", { textContent: "The advice depends on your pool. Choose a link for yours." })] : [];
    const shown = [...question, ...found.map(([link]) => link)];
    if (shown.map((each) => each.outerHTML).join("") !== list.innerHTML) list.replaceChildren(...shown); // or it loses the focus
  }

  function forLunr(query) {
    if (/^"[\w ]+"$/.test(query)) return query; // the theme's way to require every word
    // Lunr takes these signs for operators, so `--mem` or a traceback would find nothing.
    const words = query.replace(/(?<!\w)-|-(?!\w)|[+:^~*"\\]/g, " ").split(" ");
    // Material completes each word that has no weight, and Lunr can fail the whole query on completing a number.
    return words.map((word) => (/(?<![\w.])\d+(?!\w|\.\d)/.test(word) ? `${word}^1` : word)).join(" ");
  }

  // The theme reads the query as Lunr needs it, while the box goes on showing what the reader has typed.
  function adaptToLunr(box, query) {
    const get = () => forLunr(query());
    Object.defineProperty(box, "value", { get, set: Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set });
    box.addEventListener("input", () => box.dispatchEvent(new KeyboardEvent("keyup"))); // a paste by touch has no key
  }

  function connect(box) {
    const theme = THEMES.find((each) => box.matches(each.box));
    if (!theme || search?.box === box) return;
    const tree = box.getRootNode();
    const results = tree.querySelector(theme.results);
    search = { ...theme, box, results, query: () => Reflect.get(HTMLInputElement.prototype, "value", box) };
    if (theme.usesLunr) adaptToLunr(box, search.query);
    if (tree !== document) tree.append(make("link", { rel: "stylesheet", href: new URL("search.css", script) }));
    (results.parentElement.querySelector(COUNT) ?? results).before(list);
    new MutationObserver(suggest).observe(results, { childList: true, subtree: true });
    for (const type of ["focus", "input"]) box.addEventListener(type, suggest);
    box.form?.addEventListener("reset", () => list.replaceChildren());
    suggest();
  }

  function onKey(event) {
    if (!links().length || event.isComposing) return;
    const stops = [search.box, ...links(), ...(search.arrowsFollowLinks ? [] : search.results.querySelectorAll(search.link))];
    const at = stops.indexOf(event.composedPath()[0]);
    if (at < 0) return;
    const mustChoose = at === 0 && list.querySelector("p");
    const next = stops[at + { ArrowDown: 1, ArrowUp: -1, Enter: mustChoose ? 1 : NaN }[event.key]];
    if (!next && event.key !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    const target = next ?? stops[at || 1];
    target.focus(); // Material notices the focus late, and opens its search again if the focus is then in the box.
    if (!next) target.click();
  }

  function onClick(event) {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    list.closest(".modal")?.querySelector("[data-bs-dismiss]")?.click(); // Material closes its search by itself
    list.closest("dialog")?.dispatchEvent(new Event("cancel"));
    if (link.href === location.href) setTimeout(() => dispatchEvent(new Event("hashchange")));
  }

  for (const type of ["focusin", "input"]) addEventListener(type, (event) => connect(event.composedPath()[0]), { capture: true });
  if (document.activeElement) connect(document.activeElement); // an address with `?q=` opens the search at once
  list.addEventListener("click", onClick);
  addEventListener("keydown", onKey, { capture: true });
  window.document$ ? window.document$.subscribe(rememberVisit) : rememberVisit(); // Material can swap pages without loading scripts again
})();
