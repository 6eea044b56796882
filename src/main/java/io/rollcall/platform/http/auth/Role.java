package io.rollcall.platform.http.auth;

import java.util.List;

/** What a key may do. {@link Grant} says which roles include others. */
public final class Role {
    public static final String INGEST = "ingest";
    public static final String READ = "read";
    public static final String WRITE = "write";
    public static final String ANALYST = "analyst";
    public static final String MODERATE = "moderate";
    public static final String BACKUP = "backup";
    public static final String ADMIN = "admin";

    /** Another instance. No API key has this role, and the peers' key has no other. */
    public static final String PEER = "peer";

    /** Those of API keys, strongest first. */
    static final List<String> ALL = List.of(ADMIN, WRITE, ANALYST, MODERATE, BACKUP, READ, INGEST);

    private Role() {}

    /** Whether a write key lacks this role of an API key. */
    public static boolean isBeyondWrite(String role) {
        return ALL.contains(role) && !Grant.of(WRITE).allows(role);
    }
}
