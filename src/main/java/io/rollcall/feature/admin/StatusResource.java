package io.rollcall.feature.admin;

import io.rollcall.engine.fleet.DataLoss;
import io.rollcall.engine.fleet.Exactness;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Revisions;
import io.rollcall.platform.errors.Unavailable;
import io.rollcall.platform.http.auth.Caller;
import io.rollcall.platform.http.auth.Grant;
import io.rollcall.platform.http.auth.Role;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

@Path("/v1/apps/{app}/status")
@Tag(name = "Apps")
public final class StatusResource {
    /**
     * What a page needs to know besides its figures. It is cheap enough to ask every few seconds.
     *
     * @param role the caller's strongest; admin where the service has no keys
     * @param may all the caller's roles in this app
     * @param today by the app's calendar
     * @param redis whether Redis answers
     * @param exact whether Redis has every event that an instance has taken, and has lost nothing else
     * @param lost whether the alarm for lost data is raised
     */
    public record AppStatus(
            String role, List<String> may, LocalDate today, boolean redis, boolean exact, boolean lost) {}

    private final Apps apps;
    private final Revisions revisions;
    private final Exactness exactness;
    private final DataLoss loss;
    private final Caller caller;
    private final Clock clock;

    StatusResource(Apps apps, Revisions revisions, Exactness exactness, DataLoss loss, Caller caller, Clock clock) {
        this.apps = apps;
        this.revisions = revisions;
        this.exactness = exactness;
        this.loss = loss;
        this.caller = caller;
        this.clock = clock;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "The caller's role, the app's date, and whether Redis answers")
    public Uni<AppStatus> status(@RestPath String app) {
        Grant grant = caller.grantIn(app);
        return apps.recent(app)
                .chain(found -> redisAnswers(found)
                        .map(redis -> new AppStatus(
                                grant.strongest(),
                                grant.listed(),
                                found.today(clock),
                                redis,
                                exactness.exact(),
                                loss.alarm().isPresent())));
    }

    private Uni<Boolean> redisAnswers(App app) {
        return revisions
                .current(app)
                .replaceWith(true)
                .onFailure(Unavailable.class)
                .recoverWithItem(false);
    }
}
