package io.rollcall.feature.structures.experiments;

import io.rollcall.engine.model.EventFilter;
import io.rollcall.engine.query.Audience;
import io.rollcall.engine.query.Audiences;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.http.Answers;
import io.rollcall.platform.http.Dates;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
import io.rollcall.platform.time.Times;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/experiments")
@Tag(name = "Experiments")
public final class ExperimentResource {
    record ExperimentList(List<Experiments.Experiment> experiments) {}

    record Assignment(@Nullable String arm) {
        static Assignment of(Optional<String> arm) {
            return new Assignment(arm.orElse(null));
        }
    }

    @Schema(examples = "{\"arm\": \"control\"}")
    record Enrolment(@Nullable String arm, @Nullable String time) {}

    @Schema(examples = "{\"user\": \"42\", \"arm\": \"control\", \"time\": \"2026-03-02T09:30:00Z\"}")
    record UserEnrolment(
            @Schema(required = true) @Nullable String user,
            @Nullable String arm,
            @Nullable String time) {}

    /** Those outside the coverage are skipped. */
    record EnrolmentCount(int accepted, int skipped) {}

    private static final int MAX_ENTRIES = 100_000;

    private final Experiments experiments;
    private final Enrolments enrolments;
    private final ArmComparisons comparisons;
    private final Audiences audiences;
    private final Apps apps;
    private final Dates dates;
    private final QueryExecutor queries;

    ExperimentResource(
            Experiments experiments,
            Enrolments enrolments,
            ArmComparisons comparisons,
            Audiences audiences,
            Apps apps,
            Dates dates,
            QueryExecutor queries) {
        this.experiments = experiments;
        this.enrolments = enrolments;
        this.comparisons = comparisons;
        this.audiences = audiences;
        this.apps = apps;
        this.dates = dates;
        this.queries = queries;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "List the experiments")
    public ExperimentList listExperiments(@RestPath String app) {
        return new ExperimentList(experiments.list(app));
    }

    @PUT
    @Path("{name}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Define an experiment, or change its weights or coverage")
    public RestResponse<Experiments.Experiment> defineExperiment(
            @RestPath String app, @RestPath String name, ExperimentPatch plan) {
        return Answers.of(experiments.define(app, name, plan));
    }

    @GET
    @Path("{name}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Describe an experiment, with the users in each arm")
    public Experiments.Enrolled describeExperiment(@RestPath String app, @RestPath String name) {
        return experiments.describe(app, name);
    }

    @GET
    @Path("{name}/results")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Compare the arms by the share of their users who converted once enrolled")
    public Uni<Results> results(
            @RestPath String app,
            @RestPath String name,
            @RestQuery List<String> event,
            @RestQuery List<String> tag,
            @RestQuery @Nullable String from,
            @RestQuery @Nullable String to,
            @Parameter(
                            description =
                                    "The arm that the others are tested against. Default: `control`, or else the first by name.")
                    @RestQuery
                    @Nullable
                    String control,
            @RestQuery @Nullable String by,
            @RestQuery @Nullable String flag,
            @RestQuery List<String> trait,
            @RestQuery @Nullable String audience,
            @RestQuery @Nullable String exclude) {
        var whom = new Audience.Names(flag, audience, exclude, trait);
        return queries.run(() -> {
            App found = apps.get(app);
            try (Audience among = audiences.of(found, whom)) {
                return comparisons.compare(
                        found, name, EventFilter.parse(event, tag), dates.range(found, from, to), among, control, by);
            }
        });
    }

    @DELETE
    @Path("{name}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Delete an experiment")
    public void deleteExperiment(@RestPath String app, @RestPath String name) {
        experiments.delete(app, name);
    }

    @POST
    @Path("{name}/users/{user}")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Enrol a user, and answer their arm: always the same one, or null outside the coverage")
    @RequestBody(required = false, description = "For a user who was enrolled elsewhere, or earlier.")
    public Assignment enrolUser(
            @RestPath String app,
            @RestPath String name,
            @RestPath String user,
            @RestQuery @Nullable String time,
            @Parameter(description = "True if the id is an anonymous one, which the app may not have seen yet.")
                    @RestQuery
                    @Nullable
                    String anonymous,
            @Nullable Enrolment given) {
        Enrolment body = Objects.requireNonNullElse(given, new Enrolment(null, null));
        return Assignment.of(enrolments.enrol(
                app,
                name,
                entry(
                        Params.bool("anonymous", anonymous) ? UserId.anonymous(user) : UserId.parse(user),
                        body.arm(),
                        Params.either("time", time, body.time()))));
    }

    @POST
    @Path("{name}/users")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Enrol many users", description = "A repeat changes nothing.")
    public EnrolmentCount enrolUsers(@RestPath String app, @RestPath String name, List<UserEnrolment> users) {
        if (users.size() > MAX_ENTRIES) {
            throw new TooLarge(
                    "the body has %d entries; send at most %d a request".formatted(users.size(), MAX_ENTRIES));
        }
        List<Enrolments.Entry> entries = new ArrayList<>();
        for (UserEnrolment given : users) {
            try {
                entries.add(entry(UserId.parse(Params.field("user", given.user())), given.arm(), given.time()));
            } catch (BadInput e) {
                throw new BadInput("entry %d: %s".formatted(entries.size(), e.detail()));
            }
        }
        int accepted = enrolments.enrolAll(app, name, entries);
        return new EnrolmentCount(accepted, entries.size() - accepted);
    }

    @GET
    @Path("{name}/users/{user}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Read a user's arm without enrolling them")
    public Assignment getArm(@RestPath String app, @RestPath String name, @RestPath String user) {
        return Assignment.of(enrolments.lookUp(app, name, UserId.parse(user)));
    }

    private static Enrolments.Entry entry(UserId user, @Nullable String arm, @Nullable String time) {
        return new Enrolments.Entry(user, arm, time == null ? null : Times.moment("time", time));
    }
}
