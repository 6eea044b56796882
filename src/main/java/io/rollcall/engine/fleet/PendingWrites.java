package io.rollcall.engine.fleet;

import io.rollcall.platform.app.App;

/** A bean whose work, while it lasts, leaves an app's counts incomplete. */
public interface PendingWrites {
    /** It is asked twice for every answer, so it must be quick. */
    boolean pendingFor(App app);

    /** Whether some of it is on this instance's disk alone, so that the others must be told to wait for it. */
    default boolean onlyHere() {
        return false;
    }
}
