import {saveFile} from './csv.js';
import {askForKey, currentKey} from './key.js';
import {inPageWords} from './wording.js';

/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */

const TOO_WEAK = 'This key may not do that.';

/** A refusal. Its message is the service's own explanation, unless that is meant for an operator. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} body a problem document, unless a proxy answered
   */
  constructor(status, body) {
    let fields;
    try {
      fields = JSON.parse(body);
    } catch {
      fields = {};
    }
    super(message(status, fields.detail));
    this.status = status;
    this.fields = fields;
    /** Whether the same request may well work later. */
    this.passing = [0, 429, 502, 503, 504].includes(status);
  }
}

/**
 * @param {number} status
 * @param {string} [detail]
 */
function message(status, detail) {
  if (status === 503 && detail?.includes('Redis is unavailable:')) {
    return detail.includes('OOM') ? 'Redis is out of memory.' : 'This needs Redis, which cannot be reached.';
  }
  if (detail) {
    return inPageWords(detail);
  }
  return status ? `The service answered with status ${status}.` : 'The service cannot be reached.';
}

/**
 * A route below an app. It is relative, so that a proxy may serve Rollcall under a prefix.
 *
 * @param {string} app
 * @param {string[]} path
 * @param {Query} query empty values are left out
 */
export function route(app, path = [], query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value ? [[name, String(value)]] : [])),
  );
  const search = new URLSearchParams(pairs).toString();
  return ['v1/apps', ...[app, ...path].map(encodeURIComponent)].join('/') + (search && `?${search}`);
}

/**
 * @param {string} url
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function get(url, signal) {
  return (await request(url, {signal})).json();
}

/**
 * A question that is too long for a URL.
 *
 * @param {string} url
 * @param {unknown} body
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function ask(url, body, signal) {
  const options = {method: 'POST', body: JSON.stringify(body), signal};
  return (await request(url, options, {'Content-Type': 'application/json'})).json();
}

/**
 * Like `get`, for the background: it asks for no key, and any failure is null.
 *
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export function peek(url, signal) {
  return fetch(url, {signal, headers: authorization()})
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
}

/**
 * @param {string} method
 * @param {string} url
 * @param {object} [body]
 * @param {Record<string, string>} [headers]
 */
export function send(method, url, body, headers) {
  return withStrongKey(() =>
    request(url, {method, body: JSON.stringify(body)}, {...headers, ...(body && {'Content-Type': 'application/json'})}),
  );
}

/**
 * Saves a table as CSV. A plain link could carry neither the key nor the Accept header.
 *
 * @param {string} url
 * @param {string} fileName
 * @param {object} [question] one that is too long for a URL
 */
export async function download(url, fileName, question) {
  const options = question ? {method: 'POST', body: JSON.stringify(question)} : {};
  const headers = {Accept: 'text/csv', ...(question && {'Content-Type': 'application/json'})};
  saveFile(await (await request(url, options, headers)).blob(), fileName);
}

/**
 * @param {string} url
 * @param {Blob} file
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} [progressed]
 * @param {string} [method]
 * @returns {Promise<any>}
 */
export function upload(url, file, signal, progressed, method = 'POST') {
  return withStrongKey(() => transfer(method, url, file, signal, progressed)).catch(async (failure) => {
    if (failure.status === 0) {
      await requireUnchanged(file);
    }
    throw failure;
  });
}

/**
 * A browser will not read a file that was saved again after it was chosen, and reports that as a fault of the network.
 *
 * @param {Blob} file
 */
export async function requireUnchanged(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error('The file has changed or moved since it was chosen. Choose it again.');
  }
}

/**
 * Makes a change. If the key is too weak, it asks for another and goes on, so nothing must be typed again.
 *
 * @template Result
 * @param {() => Promise<Result>} change
 * @returns {Promise<Result>}
 */
async function withStrongKey(change) {
  try {
    return await change();
  } catch (failure) {
    if (!(failure instanceof Refusal && failure.status === 403)) {
      throw failure;
    }
    if (await askForKey(TOO_WEAK)) {
      return withStrongKey(change);
    }
    throw Object.assign(failure, {message: TOO_WEAK});
  }
}

/**
 * Sends a file. Unlike fetch, XMLHttpRequest tells how much of it has gone.
 *
 * @param {string} method
 * @param {string} url
 * @param {Blob} file
 * @param {AbortSignal} signal
 * @param {(bytes: number) => void} [progressed]
 * @returns {Promise<any>}
 */
function transfer(method, url, file, signal, progressed) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    xhr.open(method, url);
    Object.entries({...authorization(), 'Content-Type': 'application/octet-stream'}).forEach(([name, value]) =>
      xhr.setRequestHeader(name, value),
    );
    xhr.upload.onprogress = (event) => progressed?.(event.loaded);
    xhr.onloadend = () =>
      xhr.status === 200
        ? resolve(JSON.parse(xhr.responseText))
        : reject(signal.reason ?? new Refusal(xhr.status, xhr.responseText));
    signal.addEventListener('abort', () => xhr.abort());
    progressed?.(0);
    xhr.send(file);
  });
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @param {Record<string, string>} [headers]
 * @returns {Promise<Response>}
 */
async function request(url, options, headers) {
  const response = await fetch(url, {...options, headers: {...headers, ...authorization()}}).catch(() => {
    throw options.signal?.reason ?? new Refusal(0, '');
  });
  if (response.ok) {
    return response;
  }
  const refusal = new Refusal(response.status, await response.text());
  if (
    response.status === 401 &&
    (await askForKey(currentKey() ? 'That key is not known.' : 'This service needs a key.'))
  ) {
    return request(url, options, headers);
  }
  throw refusal;
}

/** @returns {Record<string, string>} */
function authorization() {
  return currentKey() ? {Authorization: `Bearer ${currentKey()}`} : {};
}
