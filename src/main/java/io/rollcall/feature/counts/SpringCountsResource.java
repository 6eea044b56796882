package io.rollcall.feature.counts;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import io.rollcall.engine.model.Count;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The counting routes of the Spring service that Rollcall replaces, on the app {@code default}. */
@Path("/api/active")
@Tag(name = "Spring-compatible")
public final class SpringCountsResource {
    private final Apps apps;
    private final Dates dates;
    private final QueryExecutor queries;
    private final ActiveUsers activeUsers;
    private final ActiveDays activeDays;

    SpringCountsResource(
            Apps apps, Dates dates, QueryExecutor queries, ActiveUsers activeUsers, ActiveDays activeDays) {
        this.apps = apps;
        this.dates = dates;
        this.queries = queries;
        this.activeUsers = activeUsers;
        this.activeDays = activeDays;
    }

    @GET
    @Path("count")
    @Produces(APPLICATION_JSON)
    @RolesAllowed(Role.READ)
    @Operation(summary = "The number of users who were active on every day of a range")
    public Uni<Long> count(@RestQuery @Nullable String startDate, @RestQuery @Nullable String endDate) {
        return queries.run(() -> {
            App app = apps.get(App.DEFAULT);
            Days days = dates.range(app, "startDate", startDate, "endDate", endDate);
            Count count = activeUsers.count(CountQuestion.everyoneIn(app), days, days.length());
            return bare(count.count(), count.exact());
        });
    }

    @GET
    @Path("check")
    @Produces(APPLICATION_JSON)
    @RolesAllowed(Role.READ)
    @Operation(summary = "Whether a user was active on every day of a range")
    public Uni<Boolean> check(
            @RestQuery @Nullable String userId,
            @RestQuery @Nullable String startDate,
            @RestQuery @Nullable String endDate) {
        UserId user = UserId.parse(Params.required("userId", userId));
        return queries.run(() -> {
            App app = apps.get(App.DEFAULT);
            Days days = dates.range(app, "startDate", startDate, "endDate", endDate);
            ActiveDays.OfUser active = activeDays.of(app, user, EventFilter.ANY, days);
            return bare(active.everyDay(), active.exact());
        });
    }

    /** A bare answer has no place to say that it may be wrong. */
    private static <T> T bare(T answer, boolean exact) {
        if (!exact) {
            throw new Unavailable("the answer would not be exact just now; ask again shortly,"
                    + " or use /v1/apps/default/active, which answers all the same");
        }
        return answer;
    }
}
