package io.rollcall.feature.counts;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.platform.app.App;
import io.rollcall.platform.http.Params;
import java.util.List;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The parameters that every count takes. */
public record CountRequest(
        @RestPath("app") String app,
        @RestQuery("event") List<String> event,
        @RestQuery("tag") List<String> tag,
        @RestQuery("flag") @Nullable String flag,
        @RestQuery("trait") List<String> trait,
        @RestQuery("audience") @Nullable String audience,
        @RestQuery("exclude") @Nullable String exclude,
        @RestQuery("by") @Nullable String by,
        @RestQuery("untagged") @Nullable String untagged) {

    /** Whether it asks for all users, of all events or of some names, in one figure. */
    boolean isPlain() {
        return tag.isEmpty() && whom().equals(Audience.Names.NONE) && by == null;
    }

    /** Blocks. */
    CountQuestion question(App found) {
        return new CountQuestion(found, EventFilter.parse(event, tag), whom(), by, Params.bool("untagged", untagged));
    }

    private Audience.Names whom() {
        return new Audience.Names(flag, audience, exclude, trait);
    }
}
