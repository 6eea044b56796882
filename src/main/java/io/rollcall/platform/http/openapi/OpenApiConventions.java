package io.rollcall.platform.http.openapi;

import static jakarta.ws.rs.core.MediaType.APPLICATION_OCTET_STREAM;
import static jakarta.ws.rs.core.MediaType.WILDCARD;

import io.quarkus.smallrye.openapi.OpenApiFilter;
import io.rollcall.platform.http.Table;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.PathItem.HttpMethod;
import org.eclipse.microprofile.openapi.models.media.Content;
import org.eclipse.microprofile.openapi.models.media.Schema.SchemaType;
import org.eclipse.microprofile.openapi.models.parameters.Parameter;
import org.eclipse.microprofile.openapi.models.parameters.RequestBody;
import org.eclipse.microprofile.openapi.models.responses.APIResponse;
import org.eclipse.microprofile.openapi.models.responses.APIResponses;
import org.jboss.jandex.IndexView;
import org.jspecify.annotations.Nullable;

/**
 * Gives every route what the scanner cannot know, so that a resource need not repeat it: a name, its statuses, and the
 * shared errors and parameters in {@code META-INF/openapi.yaml}.
 */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public final class OpenApiConventions implements OASFilter {
    private static final String PARAMETERS = "x-parameters";

    /** An app, or something that it holds under a name. */
    private static final Pattern DEFINITION = Pattern.compile("/v1/apps/\\{app}(/[a-z]+/\\{name})?");

    private final IndexView index;

    public OpenApiConventions(IndexView index) {
        this.index = index;
    }

    @Override
    public void filterOpenAPI(OpenAPI api) {
        Map<?, ?> shared = (Map<?, ?>) api.getExtension(PARAMETERS);
        api.removeExtension(PARAMETERS);
        if (api.getPaths() == null) {
            return;
        }
        api.getPaths()
                .getPathItems()
                .forEach((path, item) -> item.getOperations().forEach((method, operation) -> {
                    if (operation.getOperationId() == null) {
                        operation.setOperationId(OperationIds.of(method, path));
                    }
                    // OpenAPI Generator then passes optional parameters by name, so that a new one breaks no caller.
                    operation.addExtension("x-group-parameters", true);
                    parameters(operation).forEach(parameter -> describe(parameter, shared.get(parameter.getName())));
                    addErrors(path, operation);
                    addFormat(operation);
                    addSuccesses(method, path, operation.getResponses());
                    nameRole(operation);
                }));
        new RecordSchemas(index).complete(api);
    }

    /** What is shared is a description, or an object with that and more. */
    private static void describe(Parameter parameter, @Nullable Object shared) {
        if (parameter.getDescription() != null) {
            return;
        }
        if (!(shared instanceof Map<?, ?> more)) {
            parameter.setDescription((String) shared);
            return;
        }
        parameter.setDescription((String) more.get("description"));
        if (more.containsKey("required")) {
            parameter.setRequired((Boolean) more.get("required"));
        }
        if (more.get("type") instanceof String type) {
            SchemaType kind = SchemaType.valueOf(type.toUpperCase(Locale.ROOT));
            parameter.setSchema(OASFactory.createSchema().addType(kind).format((String) more.get("format")));
        }
    }

    private static void addFormat(Operation operation) {
        APIResponse ok = operation.getResponses().getAPIResponse("200");
        if (ok != null && ok.getContent() != null && ok.getContent().hasMediaType(Table.CSV)) {
            operation.addParameter(OASFactory.createParameter()
                    .name("format")
                    .in(Parameter.In.QUERY)
                    .description("csv or json, in place of the Accept header.")
                    .schema(OASFactory.createSchema().addType(SchemaType.STRING)));
        }
    }

    private static void addSuccesses(HttpMethod method, String path, APIResponses responses) {
        APIResponse ok = responses.getAPIResponse("200");
        if (ok == null) {
            return;
        }
        if (method == HttpMethod.PUT && DEFINITION.matcher(path).matches()) {
            ok.setDescription("It was there already.");
            responses.addAPIResponse("201", OASFactory.createAPIResponse().description("It is new."));
        }
        for (String status : List.of("201", "202")) {
            APIResponse other = responses.getAPIResponse(status);
            if (other != null && other.getContent() == null) {
                other.setContent(ok.getContent());
            }
        }
    }

    private static void addErrors(String path, Operation operation) {
        if (operation.getResponses() == null) {
            operation.setResponses(OASFactory.createAPIResponses());
        }
        addError(operation, "400", "BadInput");
        addError(operation, "401", "NoKey");
        addError(operation, "403", "WrongKey");
        addError(operation, "429", "Busy");
        addError(operation, "503", "Unavailable");
        if (path.contains("{")) {
            addError(operation, "404", "NotFound");
        }
        if (operation.getRequestBody() != null) {
            addError(operation, "408", "TooSlow");
            addError(operation, "413", "TooLarge");
            addError(operation, "409", "Conflict");
        }
        if (parameters(operation).stream().map(Parameter::getName).anyMatch(List.of("date", "from")::contains)) {
            addError(operation, "410", "Gone");
        }
    }

    private static void addError(Operation operation, String status, String shared) {
        APIResponse own = operation.getResponses().getAPIResponse(status);
        // Quarkus puts in a bare 400, 401 and 403 of its own.
        if (own == null
                || List.of("Bad Request", "Not Authorized", "Not Allowed").contains(own.getDescription())) {
            operation
                    .getResponses()
                    .addAPIResponse(status, OASFactory.createAPIResponse().ref(shared));
        }
    }

    /** The scanner describes a table's CSV by the schema of its JSON, and a download not at all. */
    @Override
    public APIResponse filterAPIResponse(APIResponse response) {
        if (response.getContent() != null) {
            response.getContent().getMediaTypes().forEach((type, content) -> {
                if (!type.contains("json")) {
                    content.setSchema(OASFactory.createSchema()
                            .addType(SchemaType.STRING)
                            .format(type.startsWith("text/") ? null : "binary"));
                }
            });
        }
        return response;
    }

    /** A client must name some type, even to a route that takes any. */
    @Override
    public RequestBody filterRequestBody(RequestBody body) {
        Content content = body.getContent();
        if (content != null && content.hasMediaType(WILDCARD)) {
            content.addMediaType(APPLICATION_OCTET_STREAM, content.getMediaType(WILDCARD));
            content.removeMediaType(WILDCARD);
        }
        return body;
    }

    /** Swagger UI does not show the roles of a bearer scheme. */
    private static void nameRole(Operation operation) {
        if (operation.getSecurity() != null) {
            String role = operation.getSecurity().get(0).getScheme("key").get(0);
            String own = operation.getDescription() == null ? "" : operation.getDescription() + "\n\n";
            operation.setDescription(own + "Role: **" + role + "**.");
        }
    }

    private static List<Parameter> parameters(Operation operation) {
        return Objects.requireNonNullElse(operation.getParameters(), List.of());
    }
}
