package io.rollcall.platform.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.restassured.specification.RequestSpecification;
import java.util.List;
import java.util.Locale;

/** One operation, and the role that it needs: {@code none} if it needs no key. */
public record Route(String method, String path, String role) {
    /** Those in the OpenAPI document. */
    public static List<Route> all(RequestSpecification service) {
        return service.get("/q/openapi?format=json").as(JsonNode.class).get("paths").properties().stream()
                .flatMap(path -> path.getValue().properties().stream()
                        .filter(entry -> entry.getValue().has("responses"))
                        .map(entry -> new Route(
                                entry.getKey().toUpperCase(Locale.ROOT),
                                path.getKey(),
                                entry.getValue().at("/security/0/key/0").asText("none"))))
                .toList();
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
