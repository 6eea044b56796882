/**
 * @typedef {object} Snippet
 * @property {string} label
 * @property {boolean} inBrowser whether its page's origin must be listed
 * @property {(url: string, key: string) => string} text takes the app's address; with no keys, `key` is empty
 */

/**
 * Ways to send an event, as `docs/using/sdks.md` has them.
 *
 * @type {Record<string, Snippet>}
 */
export const SNIPPETS = {
  page: {
    label: 'A web page',
    inBrowser: true,
    text: (url, key) => `<script>
  function rollcall(event, more) {
    localStorage.rollcallId ??= crypto.getRandomValues(new Uint32Array(3)).join('-');
    return fetch('${url}/events', {
      method: 'POST', keepalive: true,${key && ` headers: {Authorization: 'Bearer ${key}'},`}
      body: JSON.stringify({event, anonymousId: localStorage.rollcallId, ...more})
    });
  }
  rollcall('page');
  // Once they have logged in:
  // rollcall('purchase', {user: '42', amount: 19.99, currency: 'EUR'});
</script>`,
  },
  posthog: {
    label: 'posthog-js',
    inBrowser: true,
    text: (url, key) => `import posthog from 'posthog-js';

posthog.init('${key || 'any'}', {api_host: '${url}/posthog'});
posthog.capture('view');
// Once they have logged in:
// posthog.identify('42');`,
  },
  segment: {
    label: 'Segment’s analytics-next',
    inBrowser: true,
    text: (url, key) => `import {AnalyticsBrowser} from '@segment/analytics-next';

const analytics = AnalyticsBrowser.load({
  writeKey: '${key || 'any'}', cdnURL: '${url}/segment'
});
analytics.track('view');
// Once they have logged in:
// analytics.identify('42');`,
  },
  curl: {
    label: 'A server, with curl',
    inBrowser: false,
    text: (url, key) => `curl ${url}/events \\${key && `\n  -H 'Authorization: Bearer ${key}' \\`}
  -d '{"user": "42", "event": "open"}'`,
  },
};
