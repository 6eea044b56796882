/**
 * The one path by which events become rows, live or imported: a {@link io.rollcall.engine.write.Placer} finds their users'
 * positions, and a {@link io.rollcall.engine.write.SliceBuffer} groups them by slice and packs them. Live events then go
 * to Redis with their journal's mark, and those of a {@link io.rollcall.engine.write.Loader} without one.
 */
package io.rollcall.engine.write;
