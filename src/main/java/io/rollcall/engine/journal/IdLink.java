package io.rollcall.engine.journal;

import io.rollcall.platform.app.App;
import io.rollcall.platform.ids.UserId;

/**
 * Says that a visitor is a user. An id's first link wins, so repeating one is harmless.
 *
 * @param from an {@link UserId.Anonymous anonymous} id, or a user who is to be merged into the other
 */
public record IdLink(UserId from, UserId user, Reach reach) {
    /** What a link does if its anonymous id was only ever counted as a user's, as a server's SDK may have had it. */
    public enum Reach {
        /** It links the anonymous id alone, as for an event that has both ids. */
        VISITOR,
        /** It is refused. This is the reach of an ingest key. */
        UNLESS_USER,
        /** It merges that user too. This takes a write key. */
        OR_USER
    }

    public IdLink(UserId from, UserId user) {
        this(from, user, Reach.VISITOR);
    }

    /** Whether either id is one of the app's {@code noUser}, so that nothing is linked. */
    public boolean meansNoUser(App app) {
        return from.meansNoUser(app) || user.meansNoUser(app);
    }
}
