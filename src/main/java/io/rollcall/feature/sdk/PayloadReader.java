package io.rollcall.feature.sdk;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.rollcall.engine.model.Names;
import io.rollcall.platform.app.AppSettings;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.TooLarge;
import io.rollcall.platform.http.body.JsonMistakes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Picks some fields out of a body in one pass, and skips all else undecoded. The messages are judged only afterwards,
 * since SDKs write the key and the time of sending behind them.
 */
final class PayloadReader {
    static final int MAX_MESSAGES = 50_000;

    // Python writes NaN and Infinity into JSON, and one such property must not cost the whole batch.
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private static final int MAX_READERS = 1024;
    private static final Map<Fields, PayloadReader> READERS = new ConcurrentHashMap<>();

    /** A path names nested fields with dots, as in {@code context.os.name}. */
    private record Fields(Vendor vendor, List<String> chosenPaths, List<String> traitNames) {}

    /** A field that is wanted, or that holds one. */
    private static final class Wanted {
        final Map<String, Wanted> inside = new HashMap<>();
        int[] slots = {};

        @Nullable
        TraitPath traits;
    }

    private final Wanted root = new Wanted();
    private final int tags;
    private final Set<String> traitNames;

    private PayloadReader(Fields fields) {
        traitNames = Set.copyOf(fields.traitNames());
        tags = fields.chosenPaths().size();
        Map<String, Wanted> byPath = new HashMap<>();
        fields.vendor().fields.forEach((path, field) -> want(path, field.ordinal(), byPath));
        int slot = SdkField.COUNT;
        for (String path : fields.chosenPaths()) {
            want(path, slot++, byPath);
        }
        if (!traitNames.isEmpty()) {
            fields.vendor().traits.forEach((path, kind) -> at(path, byPath).traits = kind);
        }
    }

    /** Apps that want the same fields get the same reader. */
    static PayloadReader of(Vendor vendor, AppSettings settings) {
        if (READERS.size() > MAX_READERS) {
            READERS.clear();
        }
        return READERS.computeIfAbsent(
                new Fields(vendor, SdkEvents.chosenPaths(settings), settings.traitsFrom()), PayloadReader::new);
    }

    private void want(String path, int slot, Map<String, Wanted> byPath) {
        Wanted last = at(path, byPath);
        last.slots = Arrays.copyOf(last.slots, last.slots.length + 1);
        last.slots[last.slots.length - 1] = slot;
    }

    /** A field's own name may hold dots too, so each part of the path can be reached from every earlier one. */
    private Wanted at(String path, Map<String, Wanted> byPath) {
        List<String> parts = List.of(path.split("\\."));
        List<Wanted> chain = new ArrayList<>(List.of(root));
        for (int end = 1; end <= parts.size(); end++) {
            Wanted field = byPath.computeIfAbsent(String.join(".", parts.subList(0, end)), key -> new Wanted());
            for (int start = 0; start < end; start++) {
                chain.get(start).inside.put(String.join(".", parts.subList(start, end)), field);
            }
            chain.add(field);
        }
        return chain.get(parts.size());
    }

    /** An empty body reads as an empty object. */
    SdkPayload read(byte[] body) {
        try (JsonParser json = JSON.createParser(body)) {
            SdkPayload payload = payload(json);
            if (json.nextToken() != null) {
                throw new BadInput(
                        "The body goes on after its JSON value; send one object, with its events in \"batch\"");
            }
            return payload;
        } catch (JsonParseException syntax) {
            JsonLocation at = syntax.getLocation();
            throw new BadInput("The body is not valid JSON at line %d, column %d: %s"
                    .formatted(at.getLineNr(), at.getColumnNr(), JsonMistakes.reason(syntax)));
        } catch (IOException e) {
            throw new BadInput(
                    "The body is not JSON in UTF-8, or it nests too deep, or a number or name in it is too long");
        }
    }

    private SdkPayload payload(JsonParser json) throws IOException {
        SdkMessage top = new SdkMessage(tags);
        JsonToken first = json.nextToken();
        if (first == JsonToken.START_ARRAY) {
            return new SdkPayload(top, messages(json));
        }
        if (first != null && first != JsonToken.START_OBJECT) {
            throw new BadInput("The body is not a JSON object; send one event, or many in \"batch\"");
        }
        List<SdkMessage> batch = null;
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            if (json.nextToken() == JsonToken.START_ARRAY && name.equals("batch")) {
                batch = messages(json);
            } else {
                field(json, root, name, top);
            }
        }
        return new SdkPayload(top, batch);
    }

    private List<SdkMessage> messages(JsonParser json) throws IOException {
        List<SdkMessage> messages = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (messages.size() == MAX_MESSAGES) {
                throw new TooLarge("The batch has over %d messages; send smaller ones".formatted(MAX_MESSAGES));
            }
            SdkMessage message = new SdkMessage(tags);
            value(json, root, message);
            messages.add(message);
        }
        return messages;
    }

    private void field(JsonParser json, Wanted parent, String name, SdkMessage into) throws IOException {
        if (parent.traits != null && !json.currentToken().isStructStart()) {
            boolean none = parent.traits == TraitPath.UNSET || json.currentToken() == JsonToken.VALUE_NULL;
            trait(new TraitPath.Said(parent.traits, name, none ? null : json.getText()), into);
        }
        Wanted field = parent.inside.get(name);
        if (field == null) {
            json.skipChildren();
        } else {
            value(json, field, into);
        }
    }

    private void trait(TraitPath.Said said, SdkMessage into) {
        if (traitNames.contains(Names.composed(said.name()))) {
            into.add(said);
        }
    }

    private void value(JsonParser json, Wanted field, SdkMessage into) throws IOException {
        for (int slot : field.slots) {
            into.put(slot, json);
        }
        if (field.traits == TraitPath.UNSET && json.currentToken() == JsonToken.START_ARRAY) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                trait(new TraitPath.Said(TraitPath.UNSET, json.getText(), null), into);
                json.skipChildren();
            }
            return;
        }
        if (json.currentToken() != JsonToken.START_OBJECT) {
            json.skipChildren();
            return;
        }
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            field(json, field, name, into);
        }
    }
}
