package io.rollcall.feature.analysis.funnel;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.feature.analysis.MemberLists;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Limits;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.Table;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.time.Period;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.StreamingOutput;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/funnel")
@Tag(name = "Analysis")
@RolesAllowed(Role.READ)
public final class FunnelResource {
    private static final int DEFAULT_DAYS = 7;
    private static final Pattern DURATION = Pattern.compile("(\\d{1,12}) ?(ms|s|m|h|d|w)");
    private static final Map<String, Duration> UNITS = Map.of(
            "ms",
            Duration.ofMillis(1),
            "s",
            Duration.ofSeconds(1),
            "m",
            Duration.ofMinutes(1),
            "h",
            Duration.ofHours(1),
            "d",
            Duration.ofDays(1),
            "w",
            Duration.ofDays(7));

    private final Apps apps;
    private final Dates dates;
    private final Audiences audiences;
    private final QueryExecutor queries;
    private final Funnels funnels;
    private final MemberLists lists;
    private final Limits limits;

    FunnelResource(
            Apps apps,
            Dates dates,
            Audiences audiences,
            QueryExecutor queries,
            Funnels funnels,
            MemberLists lists,
            Limits limits) {
        this.apps = apps;
        this.dates = dates;
        this.audiences = audiences;
        this.queries = queries;
        this.funnels = funnels;
        this.lists = lists;
        this.limits = limits;
    }

    @POST
    @Operation(summary = "How many users took some steps in order, within some time")
    public Uni<Funnel> funnel(@BeanParam FunnelRequest request, FunnelBody body) {
        Period period = body.period() == null ? null : Params.choice("period", body.period(), Period.class);
        return queries.run(() -> {
            App app = apps.get(request.app());
            FunnelRule rule = rule(app, request, body);
            try (Audience audience = audiences.of(app, request.whom(body))) {
                return funnels.count(app, rule, audience, body.by(), period);
            }
        });
    }

    @POST
    @Path("members")
    @Produces(Table.CSV)
    @Operation(
            summary = "The users who reached a step and went no further, as one CSV",
            description = "A failure midway breaks the connection.")
    @APIResponse(responseCode = "200", description = "The file", content = @Content(mediaType = Table.CSV))
    public RestResponse<StreamingOutput> funnelMembers(
            @BeanParam FunnelRequest request,
            @Parameter(description = "The last step that the users reached, counted from 1.") @RestQuery @Nullable
                    String step,
            @Context RoutingContext context,
            FunnelBody body) {
        App app = apps.get(request.app());
        FunnelRule rule = rule(app, request, body);
        int number = Params.whole(
                "step", Params.required("step", step), 1, rule.steps().size(), 1);
        Audience audience = audiences.of(app, request.whom(body));
        // The header must go out before the list, so the funnel is counted first.
        boolean exact = funnels.count(app, rule, audience, null, null).exact();
        return lists.download(
                context, "step-" + number, app, funnels.stoppedAt(app, rule, audience, number - 1), exact);
    }

    private FunnelRule rule(App app, FunnelRequest request, FunnelBody body) {
        List<EventFilter> steps = request.steps(body);
        String within = body.within();
        if (within != null && body.withinDays() != null) {
            throw new BadInput("within and withinDays both limit the time; give one of them");
        }
        return new FunnelRule(
                steps,
                dates.range(app, Params.field("from", body.from()), body.to()),
                Params.whole(
                        "withinDays", Objects.toString(body.withinDays(), null), 0, limits.rangeDays(), DEFAULT_DAYS),
                within == null ? null : duration(within),
                !Boolean.FALSE.equals(body.sameDay()),
                app.calendar());
    }

    private Duration duration(String text) {
        Matcher parts = DURATION.matcher(text.strip());
        if (!parts.matches()) {
            throw new BadInput(
                    "within is %s; write a whole number and a unit, like 90s, 30m, 2h or 7d".formatted(quote(text)));
        }
        Duration within =
                Objects.requireNonNull(UNITS.get(parts.group(2))).multipliedBy(Long.parseLong(parts.group(1)));
        if (within.toDays() > limits.rangeDays()) {
            throw new BadInput("within is %s; it must be at most %dd".formatted(quote(text), limits.rangeDays()));
        }
        return within;
    }
}
