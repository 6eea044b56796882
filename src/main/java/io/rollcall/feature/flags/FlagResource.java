package io.rollcall.feature.flags;

import io.rollcall.engine.bitmap.BitmapRequest;
import io.rollcall.engine.bitmap.BitmapUploads;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;

@Path("/v1/apps/{app}/flags")
@Tag(name = "Flags")
public final class FlagResource {
    /** A user's flag after a write, and whether the write gave it to them or took it away. */
    public record FlagChange(boolean set, boolean known, boolean changed) {}

    public record FlagCount(long count) {}

    /** The users in an uploaded bitmap, whether or not they had the flag. */
    public record FlagUpload(long accepted) {}

    private final Apps apps;
    private final Flags flags;
    private final UserFlags users;
    private final BitmapUploads uploads;

    FlagResource(Apps apps, Flags flags, UserFlags users, BitmapUploads uploads) {
        this.apps = apps;
        this.flags = flags;
        this.users = users;
        this.uploads = uploads;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "The names of an app's flags")
    public FlagList all(@RestPath String app) {
        return FlagList.of(flags.all(apps.get(app)));
    }

    @GET
    @Path("{flag}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "How many users have a flag")
    public FlagCount count(@RestPath String app, @RestPath String flag) {
        return new FlagCount(flags.count(apps.get(app), new Flag(flag)));
    }

    @DELETE
    @Path("{flag}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Delete a flag, for all users")
    public void delete(@RestPath String app, @RestPath String flag) {
        flags.delete(apps.get(app), new Flag(flag));
    }

    @POST
    @Path("{flag}/bitmap")
    @Consumes(MediaType.WILDCARD)
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Set a flag for every user in a Redis bitmap")
    @RequestBody(description = "The bitmap as GET returns it. The single byte 0x35 is users 2, 3, 5 and 7.")
    public FlagUpload upload(
            @RestPath String app, @RestPath String flag, @BeanParam BitmapRequest request, InputStream body) {
        return new FlagUpload(flags.merge(apps.get(app), new Flag(flag), request.open(uploads, body)));
    }

    @GET
    @Path("{flag}/users/{user}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Whether a user has a flag, and whether it was ever set or cleared for them")
    public Uni<UserFlags.State> state(@RestPath String app, @RestPath String flag, @RestPath String user) {
        Flag asked = new Flag(flag);
        UserId id = UserId.parse(user);
        return apps.recent(app).chain(found -> users.state(found, id, asked));
    }

    @PUT
    @Path("{flag}/users/{user}")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Set a user's flag")
    public Uni<FlagChange> set(@RestPath String app, @RestPath String flag, @RestPath String user) {
        return change(app, new Flag(flag), UserId.parse(user), true);
    }

    @DELETE
    @Path("{flag}/users/{user}")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Clear a user's flag")
    public Uni<FlagChange> clear(@RestPath String app, @RestPath String flag, @RestPath String user) {
        return change(app, new Flag(flag), UserId.parse(user), false);
    }

    private Uni<FlagChange> change(String app, Flag flag, UserId user, boolean set) {
        return apps.find(app)
                .chain(found -> users.change(found, user, Map.of(flag, set)))
                .map(changed -> new FlagChange(set, true, changed));
    }
}
