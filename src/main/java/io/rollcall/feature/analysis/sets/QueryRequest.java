package io.rollcall.feature.analysis.sets;

import java.util.List;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The parameters of a set query. {@code event} and {@code tag} apply to each {@code active} that names none. */
public record QueryRequest(
        @RestPath("app") String app,
        @RestQuery("event") List<String> event,
        @RestQuery("tag") List<String> tag,
        @RestQuery("flag") @Nullable String flag,
        @RestQuery("trait") List<String> trait,
        @RestQuery("audience") @Nullable String audience,
        @RestQuery("exclude") @Nullable String exclude) {}
