/** Numbers and words as the console shows them. A missing number is a dash, never a zero. */
type Amount = number | null | undefined;

export const DASH = "–";

function formatter(options: Intl.NumberFormatOptions) {
  const format = new Intl.NumberFormat("en-US", options);
  return (amount: Amount) => (amount == null || !Number.isFinite(amount) ? DASH : format.format(amount));
}

const percentWith = (digits: number) =>
  formatter({ style: "percent", minimumFractionDigits: digits, maximumFractionDigits: digits });

export const formatCount = formatter({ maximumFractionDigits: 0 });
export const formatCompact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
export const formatMoney = formatter({
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
  signDisplay: "negative",
});
/** For what one click or subscriber is worth, which is often less than a cent. */
export const formatPrice = formatter({
  minimumFractionDigits: 4,
  maximumFractionDigits: 4,
  signDisplay: "negative",
});
/** Both take a fraction: 0.0123 is 1.23% as a rate and 1.2% as a share. */
export const formatRate = percentWith(2);
export const formatShare = percentWith(1);

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${formatCount(count)} ${count === 1 ? noun : plural}`;

const SPELLINGS: Record<string, string> = {
  dsp: "DSP",
  fcm: "FCM",
  wns: "WNS",
  http: "HTTP",
  id: "ID",
  ids: "IDs",
  ios: "iOS",
  macos: "macOS",
  chromeos: "ChromeOS",
  ttl: "TTL",
  url: "URL",
  vapid: "VAPID",
};

/** `vapid_key_id` becomes "VAPID key ID". */
export const humanize = (name: string) =>
  name
    .split(/[_-]/)
    .map((word, index) => SPELLINGS[word] ?? (index ? word : word.charAt(0).toUpperCase() + word.slice(1)))
    .join(" ");

export const DURATION_UNITS = { day: 86_400, hour: 3600, minute: 60, second: 1 };

/** The two largest units, such as "1h 5m". */
export function formatDuration(seconds: number) {
  let rest = Math.round(seconds);
  const parts = Object.entries(DURATION_UNITS).flatMap(([unit, size]) => {
    const count = Math.floor(rest / size);
    rest %= size;
    return count > 0 ? [`${count}${unit.charAt(0)}`] : [];
  });
  return parts.slice(0, 2).join(" ") || "0s";
}

const regions = new Intl.DisplayNames("en", { type: "region" });

export const countryName = (code: string) => (/^[A-Z]{2}$/.test(code) ? (regions.of(code) ?? code) : code);
