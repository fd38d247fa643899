/** The service worker. It keeps a copy of the site, so that after one visit the page works offline. */

import { precacheAndRoute } from "workbox-precaching";

/** The build fills this in. */
declare const SITE_FILES: { url: string; revision: string }[];
declare const clients: { claim(): Promise<void> };

precacheAndRoute(SITE_FILES, { ignoreURLParametersMatching: [/.*/] });
// A new release waits until the old one's tabs are closed, as they may still ask for its files.
addEventListener("activate", () => void clients.claim());
