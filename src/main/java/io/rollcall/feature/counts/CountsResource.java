package io.rollcall.feature.counts;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import io.rollcall.engine.model.Count;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.Table;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Period;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}")
@Tag(name = "Counting")
@RolesAllowed(Role.READ)
public final class CountsResource {
    private enum MetricName {
        DAU(Period.DAY),
        WAU(Period.WEEK),
        MAU(Period.MONTH);

        private final Period period;

        MetricName(Period period) {
            this.period = period;
        }

        Metric over(@Nullable String window) {
            return new Metric(period, Params.choice("window", window, Metric.Window.ROLLING));
        }
    }

    private final Apps apps;
    private final Dates dates;
    private final QueryExecutor queries;
    private final ActiveUsers activeUsers;
    private final ActiveDays activeDays;

    CountsResource(Apps apps, Dates dates, QueryExecutor queries, ActiveUsers activeUsers, ActiveDays activeDays) {
        this.apps = apps;
        this.dates = dates;
        this.queries = queries;
        this.activeUsers = activeUsers;
        this.activeDays = activeDays;
    }

    @GET
    @Path("dau")
    @Operation(summary = "The users who were active on a day")
    public Uni<Count> daily(@BeanParam CountRequest request, @RestQuery @Nullable String date) {
        return count(request, MetricName.DAU.over(null), date);
    }

    @GET
    @Path("wau")
    @Operation(summary = "The users who were active in the 7 days that end on a date, or in its week")
    public Uni<Count> weekly(
            @BeanParam CountRequest request, @RestQuery @Nullable String date, @RestQuery @Nullable String window) {
        return count(request, MetricName.WAU.over(window), date);
    }

    @GET
    @Path("mau")
    @Operation(summary = "The users who were active in the 30 days that end on a date, or in its month")
    public Uni<Count> monthly(
            @BeanParam CountRequest request, @RestQuery @Nullable String date, @RestQuery @Nullable String window) {
        return count(request, MetricName.MAU.over(window), date);
    }

    @GET
    @Path("active")
    @Operation(summary = "The users who were active on at least so many days of a range, or on all")
    public Uni<Count> active(
            @BeanParam CountRequest request,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to,
            @RestQuery @Nullable String minDays) {
        return queries.run(() -> {
            CountQuestion question = request.question(apps.get(request.app()));
            Days days = dates.range(question.app(), from, to);
            int least = "all".equalsIgnoreCase(minDays)
                    ? days.length()
                    : Params.whole("minDays, unless it is all,", minDays, 1, Integer.MAX_VALUE, 1);
            return activeUsers.countOrEstimate(question, days, least);
        });
    }

    @GET
    @Path("series")
    @Produces({APPLICATION_JSON, Table.CSV})
    @Operation(summary = "DAU, WAU or MAU for each day of a range, or for each calendar period")
    public Uni<CountSeries> series(
            @BeanParam CountRequest request,
            @RestQuery @Nullable String metric,
            @RestQuery @Nullable String window,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to) {
        Metric asked = Params.choice("metric", metric, MetricName.DAU).over(window);
        return queries.run(() -> {
            CountQuestion question = request.question(apps.get(request.app()));
            return activeUsers.series(question, asked, dates.range(question.app(), from, to));
        });
    }

    @GET
    @Path("users/{user}/activity")
    @Operation(summary = "The days of a range on which one user was active")
    public Uni<ActiveDays.OfUser> activity(
            @RestPath String app,
            @RestPath String user,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to,
            @RestQuery List<String> event,
            @RestQuery List<String> tag) {
        return queries.run(() -> {
            App found = apps.get(app);
            return activeDays.of(
                    found, UserId.parse(user), EventFilter.parse(event, tag), dates.range(found, from, to));
        });
    }

    private Uni<Count> count(CountRequest request, Metric metric, @Nullable String date) {
        // Found from the event loop, which saves today's count two changes of thread.
        return apps.find(request.app()).chain(app -> {
            Days window = metric.on(app, dates.day(app, "date", date));
            Supplier<Count> count = () -> activeUsers.countOrEstimate(request.question(app), window, 1);
            return request.isPlain() && isLive(app, window) ? queries.runLive(count) : queries.run(count);
        });
    }

    /** Whether a window is today's, and has no day that is due for the archive. */
    private boolean isLive(App app, Days window) {
        return window.contains(dates.day(app, "date", null))
                && window.length() <= app.settings().hotDays();
    }
}
