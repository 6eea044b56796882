package io.rollcall.feature.admin;

import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponseSchema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}")
@Tag(name = "Apps")
public final class ErasureResource {
    /** What became of an erased user's ban. */
    public record ErasedBan(boolean banLifted, boolean banKept) {}

    private static final String ANONYMOUS = "If true, the id is an anonymous one, even if a user has the same.";

    private final Apps apps;
    private final Erasure erasure;
    private final QueryExecutor queries;

    ErasureResource(Apps apps, Erasure erasure, QueryExecutor queries) {
        this.apps = apps;
        this.erasure = erasure;
        this.queries = queries;
    }

    @GET
    @Path("users/{user}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "All that the app holds on one user")
    public Uni<Map<String, @Nullable Object>> describeUser(
            @RestPath String app,
            @RestPath String user,
            @Parameter(description = ANONYMOUS) @RestQuery @Nullable String anonymous) {
        UserId id = idOf(user, anonymous);
        return queries.run(() -> erasure.describe(apps.get(app), id));
    }

    @DELETE
    @Path("users/{user}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Erase one user everywhere, archive included", description = "It can always be sent again.")
    @APIResponseSchema(value = ErasedBan.class, responseCode = "200", responseDescription = "Erased. They had a ban.")
    @APIResponse(responseCode = "204", description = "Erased. They had no ban.")
    public RestResponse<ErasedBan> eraseUser(
            @RestPath String app,
            @RestPath String user,
            @Parameter(description = "If true, a user who is on the blacklist stays on it.") @RestQuery @Nullable
                    String keepBan,
            @Parameter(description = ANONYMOUS) @RestQuery @Nullable String anonymous) {
        boolean keep = Params.bool("keepBan", keepBan);
        return erasure.erase(apps.get(app), idOf(user, anonymous), keep)
                ? RestResponse.ok(new ErasedBan(!keep, keep))
                : RestResponse.noContent();
    }

    private static UserId idOf(String text, @Nullable String anonymous) {
        return Params.bool("anonymous", anonymous) ? UserId.anonymous(text) : UserId.parse(text);
    }
}
