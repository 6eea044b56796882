package io.rollcall.feature.analysis.tables;

import io.rollcall.engine.query.Audience;
import java.util.List;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The parameters that every table takes. */
public record TableRequest(
        @RestPath("app") String app,
        @RestQuery("from") @Nullable String from,
        @RestQuery("to") @Nullable String to,
        @RestQuery("event") List<String> event,
        @RestQuery("tag") List<String> tag,
        @RestQuery("flag") @Nullable String flag,
        @RestQuery("trait") List<String> trait,
        @RestQuery("audience") @Nullable String audience,
        @RestQuery("exclude") @Nullable String exclude) {
    public Audience.Names whom() {
        return new Audience.Names(flag, audience, exclude, trait);
    }
}
