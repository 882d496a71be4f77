// Runs in the report's frame, whose links would otherwise resolve against the page around it and replace the report.

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const href = link?.getAttribute("href");
  if (!link || !href || event.defaultPrevented) return;
  if (href.startsWith("#")) {
    event.preventDefault();
    if (location.hash === href) dispatchEvent(new HashChangeEvent("hashchange"));
    else location.hash = href;
  } else {
    link.target = "_blank";
  }
});
