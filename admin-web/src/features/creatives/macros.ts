/** Text macros, filled in for previews as the server fills them for subscribers. */
import type { Creative } from "./resource";

export type Worded = Pick<
  Creative,
  "title" | "body" | "buttons" | "language" | "variants" | "icon_url" | "image_url"
>;

export const TEXT_MACROS = [
  "city|your city",
  "region|your area",
  "country|your country",
  "weekday",
  "attr.name|there",
];

const MACRO = /\{\{|\}\}|\{(attr\.[^{}|]+|[A-Za-z_][\w.]*)(?:\|([^{}]*))?\}/g;

function samples(language: string): Record<string, string | undefined> {
  const locale = /^[a-z]{2,3}(-|$)/i.test(language) ? language.split("-")[0] : "en";
  return {
    city: "Manchester",
    region: "England",
    country: new Intl.DisplayNames(locale, { type: "region" }).of("GB"),
    weekday: new Date().toLocaleDateString(locale, { weekday: "long" }),
  };
}

/** With `known`, for a subscriber who has a value for every macro. */
export const fillText = (text: string, language: string, known: boolean) =>
  text.replace(MACRO, (whole, name?: string, fallback?: string) => {
    if (!name) return whole.charAt(0);
    if (!known && name !== "weekday") return fallback ?? "";
    return name.startsWith("attr.") ? "Sample" : (samples(language)[name] ?? whole);
  });

export function worded(creative: Worded, language: string, known: boolean) {
  const variant = creative.variants.find((one) => one.language === language);
  const fill = (text = "") => fillText(text, (variant ?? creative).language, known);
  return {
    title: fill((variant ?? creative).title),
    body: fill((variant ?? creative).body),
    buttons: creative.buttons.map(({ title }, index) => ({
      title: fill(variant?.buttons?.[index] || title),
    })),
  };
}
