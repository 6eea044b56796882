/** Reads the days that version 1 stored, with a bitmap for each event name and tag value, until they are converted. */
package io.rollcall.engine.version1;
