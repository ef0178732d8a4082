// Word search ranks a pasted error badly, since most of its words are common. So when the query holds a message from a
// troubleshooting table, a link to that row goes above the theme's own results.
(() => {
  const [SEARCH_BOX, RESULTS] = [".md-search__input, #mkdocs-search-query", ".md-search-result, #mkdocs-search-results"];
  const [HASH, SHORTEST_PART] = ["#trouble=", 12];
  const [source, root] = ["troubles.json", "../../"].map((path) => new URL(path, document.currentScript.src));
  const plain = (text) => text.toLowerCase().replace(/\s+/g, " ").trim();
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const list = make("div", { className: "pd-troubles" });
  let pages;

  function address(uri) {
    const stem = uri.replace(/\.\w+$/, "");
    const flat = new URL(`${stem}.html`, root).href; // with `use_directory_urls: false`
    const isFlat = location.href.startsWith(flat) || [...document.links].some((link) => link.href === flat);
    return isFlat ? flat : new URL(`./${stem}/`.replace(/\/(index|README)\/$/, "/"), root).href;
  }

  function link(page, message) {
    const anchor = make("a", { href: address(page.uri) + HASH + encodeURIComponent(message) });
    anchor.append(make("code", { textContent: message }), ` is explained in ${page.title}`);
    return anchor;
  }

  async function suggest(box) {
    pages ??= fetch(source).then((answer) => answer.json(), () => []);
    const known = await pages;
    const query = plain(box.value);
    const fits = (message) => query.includes(plain(message)) || (query.length >= SHORTEST_PART && plain(message).includes(query));
    list.replaceChildren(...known.flatMap((page) => page.messages.filter(fits).map((message) => link(page, message))));
    document.querySelector(RESULTS)?.before(list);
  }

  function showRow() {
    const wanted = location.hash.startsWith(HASH) && plain(decodeURIComponent(location.hash.slice(HASH.length)));
    for (const code of wanted ? document.querySelectorAll("td > .pd-look-for") : []) {
      const found = plain(code.textContent) === wanted;
      code.closest("tr").classList.toggle("pd-found", found);
      if (found) code.scrollIntoView({ block: "center" });
    }
  }

  document.addEventListener("input", ({ target }) => target.matches(SEARCH_BOX) && suggest(target));
  document.addEventListener("reset", () => list.replaceChildren());
  addEventListener("hashchange", showRow);
  document.readyState === "complete" ? showRow() : addEventListener("load", showRow);
})();
