/** Why a recipient was skipped, failed or was tried again. */
import { humanize } from "@/kit/format";

const REASONS: Record<string, [label: string, meaning: string]> = {
  total_cap: ["Total cap", "The campaign had reached it."],
  daily_cap: ["Daily cap", "The campaign had reached it."],
  hourly_cap: ["Hourly cap", "The campaign had reached it."],
  publisher_cap: ["Publisher cap", "Their publisher had had its share for the day."],
  country_cap: ["Country cap", "Their country had had its share for the day."],
  channel_cap: ["Channel cap", "Their channel had had its share for the day."],
  creative_cap: ["Creative caps", "Every creative had reached its cap."],
  no_eligible_creative: [
    "No creative fits",
    "Every creative’s targeting or caps per subscriber ruled them out.",
  ],
  suppressed: ["Suppressed", "They are on a suppression list."],
  frequency_caps: ["Frequency caps", "They had had enough pushes of this campaign."],
  subscriber_daily_cap: ["Daily limit per subscriber", "Counted across campaigns. Set under Settings."],
  subscriber_gap: ["Gap between pushes", "Another push had reached them too recently. Set under Settings."],
  quiet_hours: ["Quiet hours", "First attempts are skipped, and retries wait."],
  left: ["Left", "They unsubscribed after the launch began."],
  key_revoked: ["VAPID key revoked", "They subscribed with a key that is no longer used."],
  unusable_key: ["Unusable key", "The push could not be encrypted or signed for them."],
  origin_not_allowed: ["Unknown push service", "Their endpoint is not at an allowed address."],
  throttled: ["Throttled", "The push service asked for fewer pushes."],
  service_busy: ["Service busy", "The push was put off until the push service had room."],
  service_error: ["Service error", "The push service answered with an error of its own."],
  no_connection: ["No connection", "The push service could not be reached."],
  unauthorized: ["Unauthorized", "The push service refused the VAPID key or its token."],
  rejected: ["Rejected", "The push service refused the request."],
  dropped: ["Dropped", "The push service took the push and said that it would not deliver it."],
  expired: ["Expired", "The time to live ran out before a retry."],
  content_expired: ["Content expired", "The campaign or its last creative ended before the push could go."],
  too_late: ["Too late", "A step’s or an hour’s launch closed first. A later one takes them again."],
  cancelled: ["Cancelled", "The launch was cancelled while a retry waited."],
  no_answer: ["No answer", "The push left but nothing came back. It is not sent again."],
  sender_lost: ["Sender stopped", "A sender stopped with the push in hand. It is not sent again."],
  claims_lost: ["Progress lost", "Redis lost the launch’s progress, so it stopped."],
};

export const reasonLabel = (reason: string) => REASONS[reason]?.[0] ?? humanize(reason);
export const reasonMeaning = (reason: string) => REASONS[reason]?.[1];
