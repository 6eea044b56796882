package io.rollcall.platform.ids;

import io.rollcall.platform.app.App;
import io.smallrye.mutiny.Uni;

/** Lets any feature ask about the blacklist, without knowing the feature that keeps it. */
public interface Bans {
    /** Whether a user is on the blacklist, and not on the whitelist. */
    Uni<Boolean> isBanned(App app, UserId user);

    /** Takes a user who is being erased off the blacklist, and says whether they were on it. Blocks. */
    boolean lift(App app, UserId user);

    /** Leaves a user who has been erased on the blacklist, and says whether they are on it. Blocks. */
    boolean keep(App app, UserId user);

    /** The heap that all apps' lists take. */
    long bytes();
}
