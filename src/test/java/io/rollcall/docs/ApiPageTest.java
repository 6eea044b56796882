package io.rollcall.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import io.rollcall.platform.http.Route;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ApiPageTest {

    @Test
    void pageNamesEveryRouteWithItsRoleAndNoOther() throws IOException {
        List<Route> documented = Route.documented();
        List<Route> served = Route.all(RestAssured.given());

        assertEquals(List.of(), minus(served, documented), "missing from docs/using/api.md");
        assertEquals(List.of(), minus(documented, served), "in docs/using/api.md alone");
    }

    @Test
    void openApiDescribesEveryParameterAndShowsEveryJsonBody() {
        var api = RestAssured.get("/q/openapi?format=json").as(JsonNode.class);
        var unexplained = new ArrayList<String>();

        for (JsonNode operation : api.get("paths").findParents("responses")) {
            for (JsonNode parameter : operation.path("parameters")) {
                if (!parameter.has("description")) {
                    unexplained.add(parameter.get("name").asText());
                }
            }
            JsonNode body = operation.at("/requestBody/content/application~1json");
            JsonNode schema = api.at(body.findPath("$ref").asText("#/none").substring(1));
            if (!body.isMissingNode()
                    && !body.has("example")
                    && body.findValue("examples") == null
                    && !schema.has("examples")) {
                unexplained.add("the body of: " + operation.get("summary"));
            }
        }

        assertEquals(List.of(), unexplained);
    }

    private static List<String> minus(List<Route> all, List<Route> some) {
        return all.stream()
                .filter(route -> !some.contains(route))
                .map(route -> route + " " + route.role())
                .toList();
    }
}
