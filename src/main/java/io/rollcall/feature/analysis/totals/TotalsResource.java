package io.rollcall.feature.analysis.totals;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.feature.analysis.AnalysisSettings;
import io.rollcall.feature.analysis.tables.TableRequest;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.Table;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}")
@Tag(name = "Analysis")
@RolesAllowed(Role.READ)
public final class TotalsResource {
    private static final int DEFAULT_LIMIT = 100;

    private final Apps apps;
    private final Dates dates;
    private final Audiences audiences;
    private final QueryExecutor queries;
    private final EventTotals totals;
    private final UserEvents userEvents;
    private final int maxLimit;

    TotalsResource(
            Apps apps,
            Dates dates,
            Audiences audiences,
            QueryExecutor queries,
            EventTotals totals,
            UserEvents userEvents,
            AnalysisSettings settings) {
        this.apps = apps;
        this.dates = dates;
        this.audiences = audiences;
        this.queries = queries;
        this.totals = totals;
        this.userEvents = userEvents;
        maxLimit = settings.pageUsers();
    }

    @GET
    @Path("totals")
    @Produces({APPLICATION_JSON, Table.CSV})
    @Operation(summary = "How many events there were, of how many users, and for how much")
    public Uni<Totals> totals(
            @BeanParam TableRequest request, @RestQuery @Nullable String period, @RestQuery @Nullable String by) {
        Points.Unit unit = period == null ? null : Params.choice("period", period, Points.Unit.class);
        return queries.run(() -> {
            App app = apps.get(request.app());
            Days days = dates.range(app, request.from(), request.to());
            try (Audience audience = audiences.of(app, request.whom())) {
                return totals.of(app, EventFilter.parse(request.event(), request.tag()), days, audience, unit, by);
            }
        });
    }

    @GET
    @Path("users/{user}/events")
    @Operation(summary = "One user's kept events, newest first, a page at a time")
    public Uni<UserEvents.EventPage> userEvents(
            @RestPath String app,
            @RestPath String user,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to,
            @RestQuery List<String> event,
            @RestQuery List<String> tag,
            @RestQuery @Nullable String limit,
            @RestQuery @Nullable String cursor) {
        int size = Params.whole("limit", limit, 1, maxLimit, Math.min(DEFAULT_LIMIT, maxLimit));
        EventCursor start = EventCursor.parse(cursor);
        return queries.run(() -> {
            App found = apps.get(app);
            Days days = from == null
                    ? new Days(Days.ALL.first(), dates.day(found, "to", to))
                    : dates.range(found, from, to);
            return userEvents.page(found, UserId.parse(user), EventFilter.parse(event, tag), days, start, size);
        });
    }
}
