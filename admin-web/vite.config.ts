import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, loadEnv } from "vite";

export default defineConfig(({ mode }) => ({
  plugins: [react(), tailwindcss()],
  resolve: { tsconfigPaths: true },
  // The admin service puts a fresh value in its place on every page load.
  html: { cspNonce: "NONCE_PLACEHOLDER" },
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  server: {
    proxy: { "/api": loadEnv(mode, ".", "PUSHBOOSTER_").PUSHBOOSTER_ADMIN_URL ?? "http://127.0.0.1:8000" },
  },
}));
