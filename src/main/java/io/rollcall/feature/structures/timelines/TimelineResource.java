package io.rollcall.feature.structures.timelines;

import static java.util.Objects.requireNonNullElse;

import io.rollcall.platform.errors.Text;
import io.rollcall.platform.http.Answers;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Moment;
import io.rollcall.platform.time.Times;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/timelines")
@Tag(name = "Timelines")
public final class TimelineResource {
    private static final int DEFAULT_SLOT_MINUTES = 6;

    @Schema(examples = "{\"slotMinutes\": 6}")
    record SlotLength(@Nullable Integer slotMinutes) {}

    record TimelineList(List<Timelines.Timeline> timelines) {}

    private final Timelines timelines;

    TimelineResource(Timelines timelines) {
        this.timelines = timelines;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "List the timelines")
    public TimelineList listTimelines(@RestPath String app) {
        return new TimelineList(timelines.list(app));
    }

    @PUT
    @Path("{name}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Define a timeline")
    public RestResponse<Timelines.Timeline> defineTimeline(
            @RestPath String app, @RestPath String name, @Nullable SlotLength body) {
        Integer minutes = body == null ? null : body.slotMinutes();
        return Answers.of(timelines.define(app, name, new Slotting(requireNonNullElse(minutes, DEFAULT_SLOT_MINUTES))));
    }

    @GET
    @Path("{name}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Describe a timeline")
    public Uni<Timelines.Timeline> describeTimeline(@RestPath String app, @RestPath String name) {
        return timelines.describe(app, name);
    }

    @DELETE
    @Path("{name}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Delete a timeline, with all its subjects")
    public void deleteTimeline(@RestPath String app, @RestPath String name) {
        timelines.delete(app, name);
    }

    @POST
    @Path("{name}/{subject}")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Mark the slot that holds a time")
    public Uni<Timelines.Mark> markSlot(
            @RestPath String app, @RestPath String name, @RestPath String subject, @RestQuery @Nullable String time) {
        return timelines.mark(app, name, subject(subject), moment("time", time));
    }

    @GET
    @Path("{name}/{subject}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Count a subject's marked slots, and list their spans")
    public Reading readSlots(
            @RestPath String app,
            @RestPath String name,
            @RestPath String subject,
            @Parameter(description = "A time or a date. The start of the last day if left out.") @RestQuery @Nullable
                    String from,
            @Parameter(description = "A time, not included, or a date, included. Today if left out.")
                    @RestQuery
                    @Nullable
                    String to) {
        return timelines.read(app, name, subject(subject), moment("from", from), moment("to", to));
    }

    @DELETE
    @Path("{name}/{subject}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Delete all of a subject's marks")
    public void clearSubject(@RestPath String app, @RestPath String name, @RestPath String subject) {
        timelines.clear(app, name, subject(subject));
    }

    private static UserId subject(String text) {
        return UserId.parse(Text.bounded("subject", text.strip(), UserId.MAX_BYTES));
    }

    private static @Nullable Moment moment(String name, @Nullable String text) {
        return text == null ? null : Times.moment(name, text);
    }
}
