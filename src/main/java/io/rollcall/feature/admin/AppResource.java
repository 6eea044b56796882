package io.rollcall.feature.admin;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import io.rollcall.engine.model.EventName;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppChanges;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.Answers;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}")
@Tag(name = "Apps")
public final class AppResource {
    private final Apps apps;
    private final AppChanges changes;
    private final SettingsChanges settings;
    private final Inventory inventory;
    private final DayDeletion deletion;
    private final Dates dates;
    private final QueryExecutor queries;

    AppResource(
            Apps apps,
            AppChanges changes,
            SettingsChanges settings,
            Inventory inventory,
            DayDeletion deletion,
            Dates dates,
            QueryExecutor queries) {
        this.apps = apps;
        this.changes = changes;
        this.settings = settings;
        this.inventory = inventory;
        this.deletion = deletion;
        this.dates = dates;
        this.queries = queries;
    }

    @PUT
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Create an app, or change its settings")
    @RequestBody(
            content =
                    @Content(mediaType = APPLICATION_JSON, example = "{\"weekStart\": \"MONDAY\", \"makeUpDays\": 3}"))
    public RestResponse<NamedApp> define(
            @RestPath String app,
            @RestQuery @Nullable String dryRun,
            @Parameter(description = "If *, the app must exist already.") @RestHeader("If-Match") @Nullable
                    String ifMatch,
            @Nullable SettingsPatch patch) {
        return Answers.of(settings.apply(
                app, old -> patch == null ? old : patch.applyTo(old), ifMatch == null, Params.bool("dryRun", dryRun)));
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "An app's settings, users, days, events, tags and bytes")
    public Uni<AppDescription> describe(@RestPath String app) {
        return queries.run(() -> inventory.describe(apps.get(app)));
    }

    @DELETE
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Delete an app with all its data")
    public void delete(@RestPath String app) {
        changes.delete(app);
    }

    @DELETE
    @Path("days")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Delete some days, of every event or of one, such as after a wrong import")
    public DayDeletion.Undone deleteDays(
            @RestPath String app,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to,
            @RestQuery @Nullable String event,
            @RestQuery @Nullable String dryRun) {
        App found = apps.get(app);
        EventName name = event == null ? null : new EventName(event);
        return deletion.deleteDays(found, name, dates.range(found, from, to), Params.bool("dryRun", dryRun));
    }

    @DELETE
    @Path("tags/{tag}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Remove a tag from all days, and keep their users and events")
    public void deleteTag(@RestPath String app, @RestPath String tag) {
        deletion.deleteTag(apps.get(app), tag);
    }
}
