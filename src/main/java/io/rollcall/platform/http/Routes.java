package io.rollcall.platform.http;

import static java.util.stream.Collectors.joining;

import jakarta.inject.Singleton;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Quarkus answers 405 only for the last resource class whose path matches, and every app's path matches several. */
@Singleton
final class Routes {
    private static final Pattern PARAMETER = Pattern.compile("\\{\\w+(?::\\s*([^}]+))?}");

    private record Route(String method, Pattern path) {}

    private final List<Route> routes = new CopyOnWriteArrayList<>();

    void add(Class<?> resource, Method route) {
        String regex = PARAMETER
                .matcher(template(resource, route) + "/")
                .replaceAll(parameter ->
                        Matcher.quoteReplacement("(" + Objects.requireNonNullElse(parameter.group(1), "[^/]+") + ")"));
        for (Annotation annotation : route.getAnnotations()) {
            HttpMethod method = annotation.annotationType().getAnnotation(HttpMethod.class);
            if (method != null) {
                routes.add(new Route(method.value(), Pattern.compile(regex + "?")));
            }
        }
    }

    /** A route's path as it is declared, such as {@code /v1/apps/{app}/dau}. */
    static String template(Class<?> resource, Method route) {
        return Stream.of(resource.getAnnotation(Path.class), route.getAnnotation(Path.class))
                .filter(Objects::nonNull)
                .map(Path::value)
                .collect(joining("/", "/", ""))
                .replaceAll("/+", "/")
                .replaceFirst("/$", "");
    }

    /** The methods that a path takes, as an {@code Allow} header; empty if there are none. */
    String methods(String path) {
        return routes.stream()
                .filter(route -> route.path().matcher(path).matches())
                .map(Route::method)
                .distinct()
                .sorted()
                .collect(joining(", "));
    }
}
