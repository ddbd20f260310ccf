/** The answer of `GET /api/sdk/config`. */

export const TOKENS = ["token1", "token2", "token3", "token4", "token5"] as const;

export interface SdkSettings extends Record<`${(typeof TOKENS)[number] | "click_id"}_template`, string> {
  prompt: "soft" | "native" | "button";
  delay_seconds: number;
  ask_again_days: number;
  title: string;
  text: string;
  accept_label: string;
  decline_label: string;
  home_screen_text: string;
}

export interface Config {
  source_id: string;
  accepts_new_subscribers: boolean;
  vapid_public_key: string;
  subscribe_url: string;
  unsubscribe_url: string;
  events_url: string;
  subid_template: string;
  sdk_config: SdkSettings;
  service_worker_config: {
    path: string;
    fallback_title: string;
    fallback_body: string;
    fallback_icon_url: string | null;
    fallback_url: string | null;
  };
  post_subscribe_redirect_url: string | null;
  post_denied_redirect_url: string | null;
  post_error_redirect_url: string | null;
}
