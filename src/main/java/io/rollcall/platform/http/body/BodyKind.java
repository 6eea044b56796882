package io.rollcall.platform.http.body;

import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a resource method takes its body, as its signature tells. */
public enum BodyKind {
    /** One that comes all the same is refused. */
    NONE,
    /** One that comes all the same is dropped. */
    IGNORED,
    /** An {@link InputStream}: the route enforces its own size limit. */
    STREAMED,
    /** Raw bytes, as the routes that record events take them. They have memory that no other body can use. */
    EVENTS,
    /** The same before any key is known, since it may be in the body. They take no memory from callers who have shown one. */
    UNCHECKED_EVENTS,
    /** Any other type, held in memory. */
    REQUIRED,
    /** The same, but {@link Nullable}, so the route decides what an empty body means. */
    OPTIONAL;

    private static final List<String> INJECTING_PACKAGES = List.of("jakarta.ws.rs", "org.jboss.resteasy.reactive");

    boolean isEvents() {
        return this == EVENTS || this == UNCHECKED_EVENTS;
    }

    public static BodyKind of(Method method) {
        return Arrays.stream(method.getParameters())
                .filter(BodyKind::isBody)
                .findFirst()
                .map(BodyKind::of)
                .orElse(NONE);
    }

    private static BodyKind of(Parameter body) {
        if (body.getType() == InputStream.class) {
            return STREAMED;
        }
        if (body.getType() == byte[].class) {
            return EVENTS;
        }
        return body.getAnnotatedType().isAnnotationPresent(Nullable.class) ? OPTIONAL : REQUIRED;
    }

    private static boolean isBody(Parameter parameter) {
        return Stream.of(parameter.getAnnotations())
                .map(annotation -> annotation.annotationType().getName())
                .noneMatch(type -> INJECTING_PACKAGES.stream().anyMatch(type::startsWith));
    }
}
