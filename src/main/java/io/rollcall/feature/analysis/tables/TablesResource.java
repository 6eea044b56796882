package io.rollcall.feature.analysis.tables;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.Table;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Period;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}")
@Tag(name = "Analysis")
@RolesAllowed(Role.READ)
@Produces({APPLICATION_JSON, Table.CSV})
public final class TablesResource {
    private static final int DEFAULT_PERIODS = 12;

    private final Apps apps;
    private final Audiences audiences;
    private final QueryExecutor queries;
    private final Tables tables;
    private final RetentionTables retention;
    private final Lifecycles lifecycles;
    private final Dates dates;
    private final Limits limits;
    private final Clock clock;

    TablesResource(
            Apps apps,
            Audiences audiences,
            QueryExecutor queries,
            Tables tables,
            RetentionTables retention,
            Lifecycles lifecycles,
            Dates dates,
            Limits limits,
            Clock clock) {
        this.apps = apps;
        this.audiences = audiences;
        this.queries = queries;
        this.tables = tables;
        this.retention = retention;
        this.lifecycles = lifecycles;
        this.dates = dates;
        this.limits = limits;
        this.clock = clock;
    }

    @GET
    @Path("retention")
    @Operation(summary = "How many of each period's users came back in the periods after it")
    public Uni<Retention> retention(
            @BeanParam TableRequest request,
            @RestQuery @Nullable String period,
            @RestQuery @Nullable String periods,
            @RestQuery @Nullable String cohort,
            @RestQuery @Nullable String mode,
            @RestQuery List<String> returnEvent,
            @RestQuery List<String> cohortTag,
            @Parameter(description = "True adds what each cohort spent in each period.") @RestQuery @Nullable
                    String amounts,
            @Parameter(description = "With `amounts`, the only currency to add up.") @RestQuery @Nullable
                    String currency,
            @RestQuery @Nullable String by) {
        var rule = new RetentionRule(
                Params.choice("period", period, Period.DAY),
                Params.whole("periods", periods, 0, limits.rangeDays(), DEFAULT_PERIODS),
                Params.choice("cohort", cohort, RetentionRule.Cohort.NEW),
                Params.choice("mode", mode, RetentionRule.Mode.ON),
                EventFilter.parse(comebacks(request, returnEvent), request.tag()));
        var spentOn = new RetentionAmounts.Spent(
                returnEvent.isEmpty() ? EventFilter.parse(List.of(), request.tag()) : rule.comeback(), currency);
        boolean withAmounts = Params.bool("amounts", amounts);
        return ask(request, scope -> retention.retention(scope, rule, cohortTag, by, withAmounts ? spentOn : null));
    }

    @GET
    @Path("lifecycle")
    @Operation(summary = "Each period's new, returning, resurrected and dormant users")
    public Uni<Lifecycle> lifecycle(
            @BeanParam TableRequest request,
            @RestQuery @Nullable String period,
            @RestQuery List<String> cohortTag,
            @RestQuery @Nullable String by) {
        Period unit = Params.choice("period", period, Period.DAY);
        return ask(request, scope -> lifecycles.lifecycle(scope, unit, cohortTag, by));
    }

    @GET
    @Path("stickiness")
    @Operation(summary = "How many users were active on exactly 1, 2, … days of a range")
    public Uni<Stickiness> stickiness(@BeanParam TableRequest request, @RestQuery @Nullable String by) {
        return ask(request, scope -> tables.stickiness(scope, by));
    }

    /** A star stands for any event. */
    private static List<String> comebacks(TableRequest request, List<String> returnEvent) {
        if (returnEvent.contains("*")) {
            return List.of();
        }
        return returnEvent.isEmpty() ? request.event() : returnEvent;
    }

    private <T> Uni<T> ask(TableRequest request, Function<Scope, T> table) {
        return queries.run(() -> {
            App app = apps.get(request.app());
            Days days = dates.range(app, request.from(), request.to());
            try (Audience audience = audiences.of(app, request.whom())) {
                EventFilter filter = EventFilter.parse(request.event(), request.tag());
                return table.apply(new Scope(app, audience, filter, days, app.today(clock)));
            }
        });
    }
}
