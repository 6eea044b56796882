package io.rollcall.platform.http.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.type.LogicalType;
import io.rollcall.platform.errors.BadInput;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a caller's JSON with no guessing. It has its own mapper, so that stored formats stay free to gain fields. */
@ApplicationScoped
public class StrictJson {
    public static final int LEVELS = 256;

    private static final Pattern FENCE = Pattern.compile("(?md)^```\\w*+");

    private final ObjectMapper mapper;

    StrictJson(ObjectMapper shared, HttpSettings settings) {
        this.mapper = shared.copyWith(JsonFactory.builder()
                        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(LEVELS)
                                .maxTokenCount(settings.jsonTokens())
                                .build())
                        .build())
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL));
        // A whole number is still read as text: 42 and "42" are one user.
        refuse(LogicalType.Textual, CoercionInputShape.Float, CoercionInputShape.Boolean);
        refuse(LogicalType.Integer, CoercionInputShape.String, CoercionInputShape.EmptyString);
        refuse(LogicalType.Float, CoercionInputShape.String, CoercionInputShape.EmptyString);
        refuse(LogicalType.Boolean, CoercionInputShape.values());
    }

    private void refuse(LogicalType target, CoercionInputShape... shapes) {
        for (CoercionInputShape shape : shapes) {
            mapper.coercionConfigFor(target).setCoercion(shape, CoercionAction.Fail);
        }
    }

    /** Reads JSON that a route took as a tree, or has kept, by the same rules. */
    public <T> T parse(String text, Class<T> type) {
        try {
            return type.cast(Objects.requireNonNull(read(new ByteArrayInputStream(text.getBytes(UTF_8)), type)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Null for a body of no bytes. */
    @Nullable
    Object read(InputStream body, Type type) throws IOException {
        return read(body, type, mapper.reader());
    }

    /** The same for a {@link JsonFile}. */
    @Nullable
    Object readFile(InputStream body, Type type) throws IOException {
        // This charset keeps every byte as it is.
        String bare = FENCE.matcher(new String(body.readAllBytes(), ISO_8859_1)).replaceAll("");
        return read(
                new ByteArrayInputStream(bare.getBytes(ISO_8859_1)),
                type,
                mapper.reader()
                        .withFeatures(
                                JsonReadFeature.ALLOW_TRAILING_COMMA,
                                JsonReadFeature.ALLOW_JAVA_COMMENTS,
                                JsonReadFeature.ALLOW_YAML_COMMENTS));
    }

    private @Nullable Object read(InputStream body, Type type, ObjectReader syntax) throws IOException {
        if (body.available() == 0) {
            return null;
        }
        try (JsonParser parser = syntax.createParser(body)) {
            try {
                Object value = parser.nextToken() == null ? null : mapper.readValue(parser, mapper.constructType(type));
                if (value == null) {
                    throw new BadInput("The body is blank or null; send a JSON object");
                }
                if (parser.nextToken() != null) {
                    throw new BadInput("The body goes on after its JSON value, on line %d; send one value"
                            .formatted(parser.currentTokenLocation().getLineNr()));
                }
                return value;
            } catch (JsonProcessingException failure) {
                throw JsonMistakes.explain(failure, parser);
            }
        } catch (CharConversionException failure) {
            throw new BadInput("The body is not text; send JSON in UTF-8");
        }
    }
}
