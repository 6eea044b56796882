package io.rollcall.feature.structures.fields;

import static java.util.Objects.requireNonNullElse;

import io.rollcall.platform.app.Idempotency;
import io.rollcall.platform.http.Answers;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.http.auth.Role;
import io.rollcall.platform.ids.UserId;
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
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/apps/{app}/fields")
@Tag(name = "Fields")
public final class FieldResource {
    @Schema(examples = "{\"bits\": 5, \"signed\": false, \"overflow\": \"fail\"}")
    record FieldType(
            @Schema(required = true) @Nullable Integer bits,
            @Nullable Boolean signed,
            @Nullable String overflow) {}

    @Schema(examples = "{\"value\": 1, \"ifValue\": 0}")
    record NewValue(
            @Schema(required = true) @Nullable Long value,
            @Nullable Long ifValue) {}

    @Schema(examples = "{\"by\": 1}")
    record Increment(@Schema(required = true) @Nullable Long by) {}

    record FieldList(List<Fields.Field> fields) {}

    record FieldValue(long value) {}

    private final Fields fields;
    private final FieldValues values;

    FieldResource(Fields fields, FieldValues values) {
        this.fields = fields;
        this.values = values;
    }

    @GET
    @RolesAllowed(Role.READ)
    @Operation(summary = "List the fields")
    public FieldList listFields(@RestPath String app) {
        return new FieldList(fields.list(app));
    }

    @PUT
    @Path("{name}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Define a packed number per user")
    public RestResponse<Fields.Field> defineField(@RestPath String app, @RestPath String name, FieldType type) {
        Packing packing = new Packing(
                Params.field("bits", type.bits()),
                requireNonNullElse(type.signed(), false),
                Params.choice("overflow", type.overflow(), Overflow.FAIL));
        return Answers.of(fields.define(app, name, packing, type.overflow() != null));
    }

    @GET
    @Path("{name}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Describe a field")
    public Uni<Fields.Field> describeField(@RestPath String app, @RestPath String name) {
        return fields.find(app, name).map(Fields.Field::of);
    }

    @DELETE
    @Path("{name}")
    @RolesAllowed(Role.ADMIN)
    @Operation(summary = "Delete a field, with every user's value")
    public void deleteField(@RestPath String app, @RestPath String name) {
        fields.delete(app, name);
    }

    @GET
    @Path("{name}/users/{user}")
    @RolesAllowed(Role.READ)
    @Operation(summary = "Read a user's value, which is 0 if never set")
    public Uni<FieldValue> getValue(@RestPath String app, @RestPath String name, @RestPath String user) {
        UserId id = UserId.parse(user);
        return fields.find(app, name).chain(field -> values.get(field, id)).map(FieldValue::new);
    }

    @PUT
    @Path("{name}/users/{user}")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Set a user's value; with ifValue, only if it is that now")
    public Uni<FieldValue> setValue(@RestPath String app, @RestPath String name, @RestPath String user, NewValue body) {
        UserId id = UserId.parse(user);
        long value = Params.field("value", body.value());
        Long expected = body.ifValue();
        return fields.find(app, name)
                .chain(field -> expected == null
                        ? values.set(field, id, value)
                        : values.compareAndSet(field, id, expected, value))
                .map(FieldValue::new);
    }

    @POST
    @Path("{name}/users/{user}/add")
    @RolesAllowed(Role.WRITE)
    @Operation(summary = "Add to a user's value")
    public Uni<FieldValue> addToValue(
            @RestPath String app,
            @RestPath String name,
            @RestPath String user,
            @RestHeader(Idempotency.HEADER) @Nullable String key,
            Increment body) {
        UserId id = UserId.parse(user);
        long by = Params.field("by", body.by());
        return fields.find(app, name)
                .chain(field -> values.add(field, id, by, key))
                .map(FieldValue::new);
    }
}
