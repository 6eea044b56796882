package io.rollcall.platform.http;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.platform.errors.BadInput;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.jboss.resteasy.reactive.RestQuery;

/** The query parameters that one resource method declares. Any other is refused: a typo would change the answer. */
final class QueryParameters {
    private static final String DRY_RUN = "dryRun";
    private static final String FORMAT = "format";

    private enum Format {
        CSV,
        JSON
    }

    private final boolean deletes;
    private final boolean answersCsv;
    private final List<String> names = new ArrayList<>();
    private final List<String> repeatable = new ArrayList<>();

    QueryParameters(Method method) {
        this.deletes = method.isAnnotationPresent(DELETE.class);
        for (Parameter parameter : method.getParameters()) {
            declare(parameter, parameter.getName(), parameter.getType());
        }
        this.answersCsv = answerTypes(method).anyMatch(type -> type.startsWith(Table.CSV));
        if (answersCsv) {
            add(FORMAT, String.class);
        }
    }

    private static Stream<String> answerTypes(Method method) {
        Stream<String> produced = Stream.of(method, method.getDeclaringClass())
                .map(place -> place.getAnnotation(Produces.class))
                .filter(Objects::nonNull)
                .limit(1)
                .flatMap(produces -> Stream.of(produces.value()));
        Stream<String> downloaded = Stream.of(method.getAnnotationsByType(APIResponse.class))
                .flatMap(response -> Stream.of(response.content()))
                .map(Content::mediaType);
        return Stream.concat(produced, downloaded);
    }

    private void declare(AnnotatedElement element, String ownName, Class<?> type) {
        RestQuery rest = element.getAnnotation(RestQuery.class);
        if (rest != null) {
            add(rest.value().isEmpty() ? ownName : rest.value(), type);
        } else if (element.isAnnotationPresent(BeanParam.class)) {
            for (Field field : type.getDeclaredFields()) {
                declare(field, field.getName(), field.getType());
            }
        }
    }

    private void add(String name, Class<?> type) {
        if (!names.contains(name)) {
            names.add(name);
        }
        if (Collection.class.isAssignableFrom(type)) {
            repeatable.add(name);
        }
    }

    /** A {@code format} takes the place of the {@code Accept} header, which a link or a spreadsheet cannot set. */
    void check(MultiMap given, MultiMap headers) {
        long seen = 0;
        for (Map.Entry<String, String> parameter : given) {
            String name = parameter.getKey();
            int index = names.indexOf(name);
            if (index < 0) {
                throw new BadInput("Unknown parameter %s; this route takes %s"
                        .formatted(quote(name), names.isEmpty() ? "none" : String.join(", ", names)));
            }
            if ((seen & (1L << index)) != 0 && !repeatable.contains(name)) {
                throw new BadInput("The parameter %s is given more than once; give it once".formatted(quote(name)));
            }
            seen |= 1L << index;
            if (parameter.getValue().isEmpty()) {
                fillOrRefuse(parameter);
            } else if (answersCsv && name.equals(FORMAT)) {
                boolean csv = Params.choice(FORMAT, parameter.getValue(), Format.class) == Format.CSV;
                headers.set(HttpHeaders.ACCEPT, csv ? Table.CSV : MediaType.APPLICATION_JSON);
            }
        }
    }

    /** A resource sees an empty parameter as an absent one, which must never make a request destroy more. */
    private void fillOrRefuse(Map.Entry<String, String> empty) {
        if (empty.getKey().equals(DRY_RUN)) {
            empty.setValue("true");
        } else if (deletes) {
            throw new BadInput(
                    "The parameter %s is empty; give it a value, or leave it out".formatted(quote(empty.getKey())));
        }
    }
}
