package io.rollcall.feature.analysis.funnel;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.feature.analysis.EventFilters;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.time.Days;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Objects;
import org.apache.commons.collections4.CollectionUtils;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/funnel")
@Tag(name = "Analysis")
public final class FunnelResource {
    private static final int MAX_STEPS = 20;
    private static final int DEFAULT_DAYS = 7;

    private final Apps apps;
    private final Dates dates;
    private final Audiences audiences;
    private final QueryExecutor queries;
    private final Funnels funnels;
    private final Limits limits;

    FunnelResource(Apps apps, Dates dates, Audiences audiences, QueryExecutor queries, Funnels funnels, Limits limits) {
        this.apps = apps;
        this.dates = dates;
        this.audiences = audiences;
        this.queries = queries;
        this.funnels = funnels;
        this.limits = limits;
    }

    @POST
    @RolesAllowed(Role.READ)
    @Operation(summary = "How many users took some steps in order, within so many days")
    public Uni<Funnel> funnel(
            @RestPath String app,
            @RestQuery List<String> event,
            @RestQuery List<String> tag,
            @RestQuery @Nullable String flag,
            @RestQuery @Nullable String audience,
            @RestQuery @Nullable String exclude,
            FunnelBody body) {
        List<EventFilter> steps = steps(body, event, tag);
        int withinDays = Params.whole(
                "withinDays", Objects.toString(body.withinDays(), null), 0, limits.rangeDays(), DEFAULT_DAYS);
        var whom = new Audience.Names(
                Params.either("flag", flag, body.flag()),
                Params.either("audience", audience, body.audience()),
                Params.either("exclude", exclude, body.exclude()));
        return queries.run(() -> {
            App found = apps.get(app);
            Days starts = dates.range(found, Params.field("from", body.from()), body.to());
            var rule = new FunnelRule(steps, starts, withinDays, !Boolean.FALSE.equals(body.sameDay()));
            try (Audience among = audiences.of(found, whom)) {
                return funnels.count(found, rule, body.by() == null ? among : among.remembering(), body.by());
            }
        });
    }

    private static List<EventFilter> steps(FunnelBody body, List<String> urlEvents, List<String> urlTags) {
        List<FunnelBody.Step> steps = Params.field("steps", body.steps());
        if (steps.isEmpty() || steps.size() > MAX_STEPS) {
            throw new BadInput("steps has %d entries; give 1 to %d, like [{\"event\": \"view\"}, {\"event\": \"buy\"}]"
                    .formatted(steps.size(), MAX_STEPS));
        }
        List<String> events = shared("event", urlEvents, body.event());
        List<String> tags = shared("tag", urlTags, body.tag());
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
