package io.rollcall.feature.signin;

import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.ZoneId;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/leaderboard")
@Tag(name = "Sign-ins")
public final class LeaderboardResource {
    private static final int LEADERS = 10;
    private static final int MAX_LEADERS = 1_000;

    private final Apps apps;
    private final QueryExecutor queries;
    private final Leaderboards leaderboards;

    LeaderboardResource(Apps apps, QueryExecutor queries, Leaderboards leaderboards) {
        this.apps = apps;
        this.queries = queries;
        this.leaderboards = leaderboards;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "The users with the longest streaks or the most sign-ins")
    public Uni<Leaderboard> leaderboard(
            @RestPath String app,
            @Parameter(description = "`streak` (the default), `longestStreak` or `totalDays`.") @RestQuery @Nullable
                    String by,
            @RestQuery @Nullable String limit,
            @Parameter(description = "A user whose own rank is wanted too.") @RestQuery @Nullable String user,
            @RestQuery @Nullable String timeZone,
            @RestQuery List<String> trait,
            @RestQuery @Nullable String audience,
            @RestQuery @Nullable String exclude) {
        Leaderboard.By measure = Params.choice("by", by, Leaderboard.By.STREAK);
        int leaders = Params.whole("limit", limit, 1, MAX_LEADERS, LEADERS);
        UserId own = user == null ? null : UserId.parse(user);
        ZoneId zone = SignInResource.zone(timeZone);
        var whom = new Audience.Names(null, audience, exclude, trait);
        return queries.run(() -> apps.get(app))
                .chain(found -> leaderboards.of(found, measure, leaders, whom, own, zone));
    }
}
