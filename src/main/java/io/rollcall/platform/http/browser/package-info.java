/** What lets a web page send events: its origin, the paths that its SDK calls, and who is no visitor. */
package io.rollcall.platform.http.browser;
