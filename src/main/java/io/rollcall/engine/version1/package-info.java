/** Reads the days that the first release stored, with a bitmap for each event name and tag value, until they are converted. */
package io.rollcall.engine.version1;
