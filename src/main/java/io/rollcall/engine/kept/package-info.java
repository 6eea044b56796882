/** Kept events in Redis and in the archive: how they are added and read. */
package io.rollcall.engine.kept;
