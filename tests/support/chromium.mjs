import { chromium } from "playwright-core";
import { chromiumPath } from "./chromium-path.mjs";

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launchChromium() {
  return chromium.launch({ executablePath: chromiumPath(), args: QUIET });
}
