package io.rollcall.engine.sample;

import io.rollcall.engine.fleet.Roster;
import io.rollcall.engine.model.EventFilter;
import io.rollcall.platform.app.App;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Times;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What instances ask each other. A path ends with the version of its answer's format, if it has one. */
@Path("/v1/peer")
@Produces(MediaType.APPLICATION_OCTET_STREAM)
public final class PeerResource {
    private final Estimates estimates;
    private final Roster roster;

    PeerResource(Estimates estimates, Roster roster) {
        this.estimates = estimates;
        this.roster = roster;
    }

    @POST
    @Path("started")
    @RolesAllowed(Role.PEER)
    @Operation(hidden = true)
    public void started(@RestQuery @Nullable String id, @RestQuery @Nullable String host) {
        // The roster's entries are words.
        roster.introduce(App.escape(Params.required("id", id)), App.escape(Params.required("host", host)));
    }

    @GET
    @Path("sample-2")
    @RolesAllowed(Role.PEER)
    @Operation(hidden = true)
    public byte[] excerpt(
            @RestQuery @Nullable String incarnation,
            @RestQuery @Nullable String filter,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to,
            @RestQuery @Nullable String whole) {
        return estimates.answer(new SampleQuery(
                Params.required("incarnation", incarnation),
                filter == null ? EventFilter.ANY : EventFilter.parse(filter),
                new Days(
                        Times.date("from", Params.required("from", from)), Times.date("to", Params.required("to", to))),
                Boolean.parseBoolean(whole)));
    }
}
