package io.rollcall.docs;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.test.junit.QuarkusTest;
import io.restassured.RestAssured;
import io.rollcall.platform.http.Route;
import io.rollcall.platform.http.auth.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ApiPageTest {
    private static final List<String> COLUMNS = List.of(Role.READ, Role.WRITE, Role.ADMIN);
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([A/][^`]*)` \\|([^|]*)\\|([^|]*)\\|([^|]*)\\|");
    private static final Pattern OWN_ROLE = Pattern.compile("\\((\\w+)\\)");
    private static final Pattern METHOD = Pattern.compile("([A-Z]+)(\\*)?");

    @Test
    void pageNamesEveryRouteWithItsRoleAndNoOther() throws IOException {
        Set<String> documented = ROW.matcher(Files.readString(Path.of("docs/using/api.md")))
                .results()
                .flatMap(ApiPageTest::routesIn)
                .collect(toSet());

        Set<String> served = Route.all(RestAssured.given()).stream()
                .map(route -> route + " " + route.role())
                .collect(toSet());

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

    private static Stream<String> routesIn(MatchResult row) {
        String path = row.group(1).replaceFirst("^A", "/v1/apps/{app}");
        return IntStream.range(0, COLUMNS.size())
                .boxed()
                .flatMap(column -> METHOD.matcher(row.group(column + 2))
                        .results()
                        .map(method -> method.group(1) + " " + path + " "
                                + (method.group(2) == null ? roleOf(row, column) : Role.INGEST)));
    }

    private static String roleOf(MatchResult row, int column) {
        Matcher own = OWN_ROLE.matcher(row.group(column + 2));
        return own.find() ? own.group(1) : COLUMNS.get(column);
    }

    private static List<String> minus(Set<String> all, Set<String> some) {
        return all.stream().filter(route -> !some.contains(route)).sorted().toList();
    }
}
