package io.rollcall.engine.kept.blocks;

import io.rollcall.engine.model.EventIds;

/**
 * One arrival of an event. Copies are a set: storing one again changes nothing. {@link Group#count} says how many events
 * they stand for.
 *
 * @param origin see {@link Origins}
 * @param id one of {@link EventIds}. An import's events without one have the number of the part of the file that they
 *     were in, so that the parts add up.
 * @param times how many equal events had this origin and id
 * @param outdone whether its id had come before with another time, amount or tags. It is stored all the same, since
 *     the import that brought the other may be undone.
 */
public record Copy(String origin, long id, int times, boolean outdone) {
    /** Whether it holds its id against later events that have the same. */
    public boolean claims() {
        return EventIds.isGiven(id) && !outdone;
    }

    public Copy outdone(boolean is) {
        return is == outdone ? this : new Copy(origin, id, times, is);
    }
}
