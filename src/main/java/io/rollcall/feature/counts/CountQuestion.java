package io.rollcall.feature.counts;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.platform.app.App;
import org.jspecify.annotations.Nullable;

/**
 * Whom to count, in whatever window.
 *
 * @param by one tag's name, or two with a comma between them, to count each of their values too
 * @param untagged whether a split by tags has groups for those who lack them
 */
record CountQuestion(
        App app,
        EventFilter filter,
        Audience.Names whom,
        @Nullable String by,
        boolean untagged) {
    static CountQuestion everyoneIn(App app) {
        return new CountQuestion(app, EventFilter.ANY, Audience.Names.NONE, null, false);
    }
}
