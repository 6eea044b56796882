package io.rollcall.platform.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.restassured.specification.RequestSpecification;
import io.rollcall.platform.http.auth.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One operation, and the role that it needs: {@code none} if it needs no key. */
public record Route(String method, String path, String role) {
    private static final List<String> COLUMNS = List.of(Role.READ, Role.WRITE, Role.ADMIN);
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([A/][^`]*)` \\|([^|]*)\\|([^|]*)\\|([^|]*)\\|");
    private static final Pattern OWN_ROLE = Pattern.compile("\\((\\w+)\\)");
    private static final Pattern METHOD = Pattern.compile("([A-Z]+)(\\*)?");

    /** Those in the manual's index. */
    public static List<Route> documented() throws IOException {
        return ROW.matcher(Files.readString(Path.of("docs/using/api.md")))
                .results()
                .flatMap(Route::routesIn)
                .toList();
    }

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

    private static Stream<Route> routesIn(MatchResult row) {
        String path = row.group(1).replaceFirst("^A", "/v1/apps/{app}");
        return IntStream.range(0, COLUMNS.size())
                .boxed()
                .flatMap(column -> METHOD.matcher(row.group(column + 2))
                        .results()
                        .map(method -> new Route(
                                method.group(1), path, method.group(2) == null ? roleOf(row, column) : Role.INGEST)));
    }

    private static String roleOf(MatchResult row, int column) {
        Matcher own = OWN_ROLE.matcher(row.group(column + 2));
        return own.find() ? own.group(1) : COLUMNS.get(column);
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
