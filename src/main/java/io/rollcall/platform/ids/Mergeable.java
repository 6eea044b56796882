package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import java.util.List;

/**
 * A bean whose data follows a link, from the visitor to the user. Anyone with a key from a web page can make links, so
 * this is not for what grants or forbids something.
 */
public interface Mergeable {
    /** A link between two positions. */
    record Merge(Position visitor, Position user) {}

    /**
     * Gives each user what their visitor has, unless they have their own, and then takes it from the visitor. It blocks,
     * and may be called again with the same links.
     *
     * @param merges in the order in which they were linked, and up to some tens of thousands
     */
    void merge(App app, List<Merge> merges);
}
