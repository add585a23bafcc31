// Small tools that the player's panels share.
const player = (tokenbook.player ??= {});

player.isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const template = document.createElement("template");
player.element = (markup) => {
  template.innerHTML = markup;
  return template.content.firstElementChild;
};

// Give `parent` these children, keeping each element whose key is unchanged.
player.reconcile = (parent, wanted) => {
  const keys = new Set(wanted.map(([key]) => key));
  for (const child of [...parent.children]) if (!keys.has(child.key)) child.remove();
  let next = parent.firstElementChild;
  for (const [key, markup] of wanted) {
    if (next?.key === key) next = next.nextElementSibling;
    else parent.insertBefore(Object.assign(player.element(markup), { key }), next);
  }
};
