package io.rollcall.feature.analysis.funnel;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.feature.analysis.EventFilters;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.http.Params;
import java.util.List;
import java.util.Objects;
import org.apache.commons.collections4.CollectionUtils;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What the URL of a funnel may say, of what its body can. */
public record FunnelRequest(
        @RestPath("app") String app,
        @RestQuery("event") List<String> event,
        @RestQuery("tag") List<String> tag,
        @RestQuery("flag") @Nullable String flag,
        @RestQuery("trait") List<String> trait,
        @RestQuery("audience") @Nullable String audience,
        @RestQuery("exclude") @Nullable String exclude) {
    private static final int MAX_STEPS = 20;

    Audience.Names whom(FunnelBody body) {
        return new Audience.Names(
                Params.either("flag", flag, body.flag()),
                Params.either("audience", audience, body.audience()),
                Params.either("exclude", exclude, body.exclude()),
                shared("trait", trait, body.trait()));
    }

    List<EventFilter> steps(FunnelBody body) {
        List<FunnelBody.Step> steps = Params.field("steps", body.steps());
        if (steps.isEmpty() || steps.size() > MAX_STEPS) {
            throw new BadInput("steps has %d entries; give 1 to %d, like [{\"event\": \"view\"}, {\"event\": \"buy\"}]"
                    .formatted(steps.size(), MAX_STEPS));
        }
        List<String> events = shared("event", event, body.event());
        List<String> tags = shared("tag", tag, body.tag());
        return steps.stream()
                .map(step ->
                        EventFilters.parse(CollectionUtils.isEmpty(step.event()) ? events : step.event(), step.tag()))
                .map(step -> EventFilters.narrow(step, tags))
                .toList();
    }

    /** Generated clients send an empty list for one that was not set. */
    private static List<String> shared(String name, List<String> inUrl, @Nullable List<String> inBody) {
        return Objects.requireNonNullElse(
                Params.either(name, inUrl.isEmpty() ? null : inUrl, CollectionUtils.isEmpty(inBody) ? null : inBody),
                List.of());
    }
}
