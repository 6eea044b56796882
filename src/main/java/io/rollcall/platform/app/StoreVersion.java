package io.rollcall.platform.app;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisDown;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * The version of the keys in Redis. It becomes {@link #CURRENT} once no instance of an earlier release is on the roster,
 * and the catalog of apps then gets a marker that keeps those releases from starting. Until then events wait in the
 * journal, and admin requests are refused, so that nothing is stored which such an instance would misread.
 */
@Singleton
public final class StoreVersion {
    public static final int CURRENT = 3;

    /** The Redis hash of all apps. */
    public static final String CATALOG = Partitions.prefix(Partitions.HOME) + "apps";

    /** The marker's field in the catalog, which no app can have as its name. Version 1 has no marker. */
    public static final String FIELD = "#format";

    public static final String WAITING = "an instance of an earlier release is still on the roster";

    private static final int UNKNOWN = 0;

    private volatile int found = UNKNOWN;

    /** An earlier release quotes this when it fails to read it as an app. */
    public static String marker(int version) {
        return "Redis_holds_format_" + version + "_which_needs_a_later_Rollcall";
    }

    /** The version that Redis was seen to have, or 0 if it has not been reached yet. */
    public int number() {
        return found;
    }

    public boolean current() {
        return found == CURRENT;
    }

    /** Whether Redis has said that an instance of an earlier release is still there. */
    public boolean waiting() {
        return found != UNKNOWN && found < CURRENT;
    }

    /** Refuses work that must wait for the end of an upgrade. */
    public void require() {
        if (found == UNKNOWN) {
            throw new RedisDown("not connected yet");
        } else if (found < CURRENT) {
            throw new Unavailable("This must wait, since " + WAITING
                    + "; finish the upgrade, or strike that instance off with DELETE /v1/instances/{id}");
        }
    }

    /** What {@code mark_version} in {@code platform/app/version.lua} takes. */
    public List<String> arguments(ObjectMapper json) {
        return List.of(
                CATALOG,
                Revisions.laneKey(Partitions.HOME),
                Integer.toString(found),
                json.valueToTree(AppEntry.UPGRADED_DEFAULT).toString());
    }

    /** Notes what Redis says. A Redis that has lost its data is marked again, so the version never falls. */
    public synchronized void found(int version) {
        found = Math.max(found, version);
    }
}
