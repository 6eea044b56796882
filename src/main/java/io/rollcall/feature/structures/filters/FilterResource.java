package io.rollcall.feature.structures.filters;

import io.rollcall.platform.http.Answers;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/filters")
@Tag(name = "Filters")
public final class FilterResource {
    @Schema(name = "FilterSize", examples = "{\"capacity\": 1000000, \"errorRate\": 0.01}")
    record Size(
            @Schema(required = true) @Nullable Long capacity,
            @Schema(required = true) @Nullable Double errorRate) {}

    @Schema(examples = "{\"items\": [\"sku-1\", \"sku-2\"]}")
    record Items(@Schema(required = true) @Nullable List<String> items) {}

    record FilterList(List<Filters.Filter> filters) {}

    @Schema(name = "FilterSuccessor", examples = "{\"with\": \"products-new\"}")
    record Successor(@Schema(required = true) @Nullable String with) {}

    private final Filters filters;

    FilterResource(Filters filters) {
        this.filters = filters;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "List the Bloom filters")
    public FilterList listFilters(@RestPath String app) {
        return new FilterList(filters.list(app));
    }

    @PUT
    @Path("{name}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Define a Bloom filter")
    public RestResponse<Filters.Filter> defineFilter(@RestPath String app, @RestPath String name, Size size) {
        return Answers.of(filters.define(
                app, name, Params.field("capacity", size.capacity()), Params.field("errorRate", size.errorRate())));
    }

    @GET
    @Path("{name}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Describe a filter: its size, estimated items and present error rate")
    public Filters.Filling describeFilter(@RestPath String app, @RestPath String name) {
        return filters.describe(app, name);
    }

    @DELETE
    @Path("{name}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Delete a filter")
    public void deleteFilter(@RestPath String app, @RestPath String name) {
        filters.delete(app, name);
    }

    @POST
    @Path("{name}/add")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Add items to a filter", description = "A repeat changes nothing, and gets the same answer.")
    public Filters.Added addItems(@RestPath String app, @RestPath String name, Items body) {
        return filters.add(app, name, Params.field("items", body.items()));
    }

    @POST
    @Path("{name}/check")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Ask which items may be in a filter", description = "False is certain; true may be wrong.")
    public Filters.Checked checkItems(@RestPath String app, @RestPath String name, Items body) {
        return filters.check(app, name, Params.field("items", body.items()));
    }

    @POST
    @Path("{name}/replace")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Put another filter in this one's place, at once")
    public Filters.Filter replaceFilter(@RestPath String app, @RestPath String name, Successor body) {
        return filters.replace(app, name, Params.field("with", body.with()));
    }
}
