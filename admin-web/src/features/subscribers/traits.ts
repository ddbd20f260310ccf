import { oneOf } from "@/kit/pickers/choices";

export const DEVICES = oneOf("desktop", "mobile", "tablet", "other");
export const PLATFORMS = oneOf("android", "ios", "windows", "macos", "linux", "chromeos", "other");
export const BROWSERS = oneOf("chrome", "firefox", "safari", "edge", "opera", "samsung", "yandex", "other");
export const PROVIDERS = oneOf("fcm", "mozilla", "apple", "wns", "other");
