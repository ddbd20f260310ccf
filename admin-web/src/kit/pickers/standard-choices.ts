/** Countries, languages and time zones, named by the browser's own locale data. */
import type { Choices } from "./choices";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const PAIRS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
const NOT_COUNTRIES = ["EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"];

function named(type: "region" | "language", codes: string[]) {
  const names = new Intl.DisplayNames("en", { type, fallback: "none" });
  return codes
    .flatMap((value) => {
      const label = names.of(value);
      return label ? [{ value, label, detail: value }] : [];
    })
    .sort((a, b) => a.label.localeCompare(b.label));
}

// Retired codes, such as UK and DD, have names too, but no subscriber is ever given one.
const currentRegions = PAIRS.map((pair) => pair.toUpperCase()).filter(
  (code) => new Intl.Locale(`und-${code}`).region === code && !NOT_COUNTRIES.includes(code),
);
const currentLanguages = PAIRS.filter((code) => new Intl.Locale(code).language === code);
const zones = new Set(["UTC", ...Intl.supportedValuesOf("timeZone")]);

export const COUNTRIES: Choices = { options: named("region", currentRegions) };
export const LANGUAGES: Choices = { options: named("language", currentLanguages), open: true };
export const TIME_ZONE_OPTIONS = [...zones].map((value) => ({ value, label: value.replaceAll("_", " ") }));
export const TIME_ZONES: Choices = { options: TIME_ZONE_OPTIONS };
