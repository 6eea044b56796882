package io.rollcall.engine.sample;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.time.Days;
import io.rollcall.platform.time.Times;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** What instances ask each other. A path ends with the version of the answer's format. */
@Path("/v1/peer")
@Produces(MediaType.APPLICATION_OCTET_STREAM)
public final class PeerResource {
    private final Estimates estimates;

    PeerResource(Estimates estimates) {
        this.estimates = estimates;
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
