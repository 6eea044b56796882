package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A bean that stores something about users, and can show or forget what it has of one. Both methods block. */
public interface Erasable {
    /**
     * Removes all that is stored about a user. It may be called again after a failure.
     *
     * @param position null if the dictionary has never seen the id
     */
    void erase(App app, UserId user, @Nullable Position position);

    /**
     * What {@link #erase} would remove, as members of a JSON object. An empty list or map stands for nothing, and a record
     * must be registered for reflection.
     */
    Map<String, ?> describe(App app, UserId user, @Nullable Position position);

    /** Whether it goes by an id's text. It is then not asked about anonymous ids, which it would take for users. */
    default boolean goesByText() {
        return false;
    }
}
