/** Reads dates and times as files spell them, and finds the app's day for each. */
package io.rollcall.platform.files.times;
