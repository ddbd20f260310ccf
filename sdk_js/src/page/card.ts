/** The soft prompt. The admin's preview draws it with this same function. */

export interface Choice {
  label: string;
  choose?: () => void;
}

const BUTTON = "font:inherit;font-weight:600;padding:10px 16px;border:0;border-radius:8px;cursor:pointer;";

// Styles go through the CSSOM, which a site's Content-Security-Policy allows.
function add(parent: Node, tag: string, style: string, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.style.cssText = style;
  element.textContent = text;
  return element;
}

/** The last choice is the main one. A shadow root keeps the site's styles out. */
export function drawCard(title: string, text: string, choices: Choice[]) {
  const host = document.createElement("push-booster-prompt");
  const card = add(
    host.attachShadow({ mode: "open" }),
    "div",
    "all:initial;display:block;padding:16px;border-radius:12px;background:#fff;color:#18181b;" +
      "font:14px/1.4 system-ui,sans-serif;overflow-wrap:anywhere;box-shadow:0 0 0 1px #0002,0 8px 30px #0003",
  );
  card.dir = "auto";
  card.setAttribute("role", "dialog");
  card.setAttribute("aria-label", title);
  add(card, "div", "font-size:16px;font-weight:600", title);
  add(card, "div", "margin:4px 0 12px;color:#52525b", text);
  const row = add(card, "div", "display:flex;flex-wrap:wrap;gap:8px;justify-content:flex-end");
  choices.forEach(({ label, choose }, index) => {
    const colours = index === choices.length - 1 ? "#1d4ed8;color:#fff" : "#f4f4f5;color:#18181b";
    const button = add(row, "button", `${BUTTON}background:${colours}`, label);
    button.setAttribute("type", "button");
    button.onclick = () => choose?.();
  });
  return host;
}
