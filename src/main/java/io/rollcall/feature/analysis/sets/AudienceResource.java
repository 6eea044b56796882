package io.rollcall.feature.analysis.sets;

import static jakarta.ws.rs.core.MediaType.APPLICATION_JSON;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.JsonNode;
import io.rollcall.engine.query.QueryExecutor;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.Apps;
import io.rollcall.platform.app.Defined;
import io.rollcall.platform.http.Answers;
import io.rollcall.platform.http.Table;
import io.rollcall.platform.http.auth.Role;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/v1/apps/{app}/audiences")
@Tag(name = "Analysis")
public final class AudienceResource {
    record SavedAudience(
            String name,

            @Schema(implementation = ExpressionBody.class) @JsonRawValue
            String expression,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

    record AudienceList(List<SavedAudience> audiences) {}

    record CountedAudience(
            String name,

            @Schema(implementation = ExpressionBody.class) @JsonRawValue
            String expression,

            long count,
            boolean exact,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

    private final Apps apps;
    private final QueryExecutor queries;
    private final AudienceStore store;
    private final SavedAudiences audiences;
    private final Expressions expressions;
    private final SetQueries sets;

    AudienceResource(
            Apps apps,
            QueryExecutor queries,
            AudienceStore store,
            SavedAudiences audiences,
            Expressions expressions,
            SetQueries sets) {
        this.apps = apps;
        this.queries = queries;
        this.store = store;
        this.audiences = audiences;
        this.expressions = expressions;
        this.sets = sets;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "List the saved audiences")
    public AudienceList list(@RestPath String app) {
        return new AudienceList(store.all(apps.get(app)).entrySet().stream()
                .map(saved -> new SavedAudience(saved.getKey(), saved.getValue(), List.of()))
                .toList());
    }

    @PUT
    @Path("{name}")
    @RolesAllowed(Role.ANALYST)
    @Operation(summary = "Save a set expression under a name; it is worked out whenever it is used")
    @RequestBody(
            content = @Content(mediaType = APPLICATION_JSON, schema = @Schema(implementation = ExpressionBody.class)))
    public RestResponse<SavedAudience> save(@RestPath String app, @RestPath String name, JsonNode expression) {
        App found = apps.get(app);
        Defined<String> saved = audiences.save(found, name, expression);
        List<String> warnings = audiences.warnings(found, name, saved.value());
        return Answers.of(new Defined<>(new SavedAudience(name, saved.value(), warnings), saved.created()));
    }

    @GET
    @Path("{name}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "An audience's expression, and how many users it has now")
    public Uni<CountedAudience> describe(@RestPath String app, @RestPath String name) {
        return queries.run(() -> {
            App found = apps.get(app);
            String saved = store.get(found, name);
            SetSize size = sets.count(found, expressions.saved(found, name, saved));
            return new CountedAudience(name, saved, size.count(), size.exact(), size.warnings());
        });
    }

    @DELETE
    @Path("{name}")
    @RolesAllowed(Role.ANALYST)
    @Operation(summary = "Delete an audience that no other one uses")
    @APIResponse(responseCode = "204", description = "It is gone.")
    @APIResponse(responseCode = "409", ref = "Conflict")
    public void delete(@RestPath String app, @RestPath String name) {
        audiences.delete(apps.get(app), name);
    }

    @GET
    @Path("{name}/members")
    @RolesAllowed(Role.READ)
    @Operation(
            summary = "All of an audience's users, as one CSV",
            description = "A failure midway breaks the connection.")
    @APIResponse(responseCode = "200", description = "The file", content = @Content(mediaType = Table.CSV))
    public RestResponse<StreamingOutput> members(
            @RestPath String app, @RestPath String name, @Context RoutingContext context) {
        App found = apps.get(app);
        return sets.download(context, name, found, expressions.saved(found, name, store.get(found, name)));
    }
}
