package io.rollcall.feature.sdk;

import java.util.Locale;

/** What becomes of one message. */
enum Fate {
    ACCEPTED,
    /** It describes or links a person. */
    NOT_AN_EVENT,
    /** It has only an anonymous id that is not linked, and the app does not count those. */
    ANONYMOUS,
    /** Its id is blank, or one of the app's {@code noUser}. */
    NO_USER,
    /** A search engine or the like sent it. */
    CRAWLER,
    REJECTED;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
